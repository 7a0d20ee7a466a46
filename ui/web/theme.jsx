// Light or dark: the system's choice until the author makes one.
export function applyTheme() {
  const chosen = localStorage.getItem("ex3-theme");
  const dark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.body.classList.toggle("dark", dark);
}

export function ThemeSwitch() {
  const toggle = () => {
    localStorage.setItem("ex3-theme", document.body.classList.contains("dark") ? "light" : "dark");
    applyTheme();
  };
  return (
    <button
      type="button"
      class="quiet"
      onClick={toggle}
      title="Light or dark"
      aria-label="Light or dark"
    >
      ◐
    </button>
  );
}
