// The training tab: choose books, train, use.
import { useEffect, useRef, useState } from "preact/hooks";
import { follow, get, post } from "../api.js";
import { JobProgress, Problem } from "../controls.jsx";
import { Course } from "./course.jsx";
import { Style } from "./style.jsx";

export function Styles() {
  const [books, setBooks] = useState([]);
  const [styles, setStyles] = useState([]);
  const [job, setJob] = useState();
  const [refusal, setRefusal] = useState("");
  const [shown, setShown] = useState(false);
  const tab = useRef();
  const load = () => get("styles").then(setStyles, (error) => setRefusal(error.message));
  useEffect(() => {
    const watcher = new ResizeObserver(() => setShown(tab.current.offsetWidth > 0));
    watcher.observe(tab.current);
    return () => watcher.disconnect();
  }, []);
  useEffect(() => {
    if (!shown) return;
    get("library").then((all) => setBooks(all.filter((book) => !book.problem)));
    return follow("events", (now) => setJob(now?.training));
  }, [shown]);
  useEffect(() => void load(), [job?.id, job?.running, job?.label, job?.share]);
  const ask = (path, body) => {
    setRefusal("");
    return post(`styles/${path}`, body).then(
      () => load().then(() => true),
      (error) => setRefusal(error.message),
    );
  };
  const busy = !!job?.running;
  return (
    <div class="teaching" ref={tab}>
      {busy ? (
        <>
          <JobProgress job={job} onStop={() => ask("stop")} />
          <p class="faint">{job.notices.at(-1)} You may close this page meanwhile.</p>
        </>
      ) : (
        <Course books={books.filter((book) => book.words)} styles={styles} ask={ask} />
      )}
      <Problem text={refusal || job?.error} />
      {styles.map((style) => (
        <Style
          key={style.name}
          style={style}
          books={books}
          ask={ask}
          busy={busy}
          learning={busy && job.name === style.name}
        />
      ))}
    </div>
  );
}
