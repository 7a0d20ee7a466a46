// Which book this tab shows.
export const bookName = new URLSearchParams(location.search).get("book") ?? "";
export const inBook = (path) => `books/${encodeURIComponent(bookName)}/${path}`;
