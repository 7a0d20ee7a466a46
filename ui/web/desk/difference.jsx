// Two texts as one, word by word.
const TAGS = { same: "span", removed: "del", added: "ins" };

export function Difference({ pieces, look = "" }) {
  return (
    <div class={`difference ${look}`}>
      {pieces.map(([kind, text], index) => {
        const Tag = TAGS[kind];
        return <Tag key={index}>{text}</Tag>;
      })}
    </div>
  );
}
