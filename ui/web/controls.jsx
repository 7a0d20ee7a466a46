// Small controls that every screen uses.
import { useLayoutEffect, useRef } from "preact/hooks";

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const when = (time) =>
  new Date(time * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Button({ look, children, ...rest }) {
  return (
    <button type="button" class={look} {...rest}>
      {children}
    </button>
  );
}

export function Problem({ text }) {
  return text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
}

export function Tabs({ names, shown, onShow }) {
  return (
    <div role="tablist">
      {names.map((name) => (
        <Button key={name} role="tab" aria-selected={name === shown} onClick={() => onShow(name)}>
          {name}
        </Button>
      ))}
    </div>
  );
}

export function Dialog({ title, onClose, wide, children }) {
  const dialog = useRef();
  useLayoutEffect(() => dialog.current.showModal(), []);
  return (
    <dialog ref={dialog} class={wide && "wide"} onClose={onClose} aria-label={title}>
      <header>
        <h2>{title}</h2>
        <Button look="quiet" aria-label="Close" onClick={() => dialog.current.close()}>
          ✕
        </Button>
      </header>
      {children}
    </dialog>
  );
}

export function Select({ label, options, value, onPick, ...rest }) {
  return (
    <label>
      <span>{label}</span>
      <select value={value ?? ""} onChange={(event) => onPick?.(event.target.value)} {...rest}>
        {Object.entries(options).map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

// A submit handler that gets the form's fields by name.
export const withFields = (use) => (event) => {
  event.preventDefault();
  use(Object.fromEntries(new FormData(event.currentTarget)), event.currentTarget);
};

export function JobProgress({ job, onStop }) {
  return (
    <div class="progress">
      <progress value={job.share ?? undefined} key={job.share === null} aria-label="Progress" />
      <span class="label">{job.label}…</span>
      <span class="faint">{job.summary}</span>
      <Button onClick={onStop}>Stop</Button>
    </div>
  );
}

// `commands`: what to do for each label. One that is false is left out.
export function Menu({ label, commands }) {
  const menu = useRef();
  const close = () => menu.current.removeAttribute("open");
  const leave = (event) => !menu.current.contains(event.relatedTarget) && close();
  return (
    <details
      class="menu"
      ref={menu}
      onFocusOut={leave}
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <summary>{label}</summary>
      <div tabIndex="-1">
        {Object.entries(commands).map(
          ([name, run]) =>
            run && (
              <Button
                key={name}
                look="quiet"
                onClick={() => {
                  close();
                  run();
                }}
              >
                {name}
              </Button>
            ),
        )}
      </div>
    </details>
  );
}
