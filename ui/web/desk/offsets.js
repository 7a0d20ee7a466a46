// The server counts characters. The browser counts UTF-16 units, of which an emoji has two.
export const toCharacters = (text, units) => [...text.slice(0, units)].length;

// Gives a function, so that a text is looked through once for all its offsets.
export function toUnits(text) {
  const wide = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map(
    (found, count) => found.index - count,
  );
  return (characters) => characters + wide.filter((at) => at < characters).length;
}
