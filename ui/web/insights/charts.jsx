// Pictures that run along the chapters, and a figure beside its usual range.
import { seek } from "../desk/store.js";

export const figure = (value, digits = 2) => (value == null ? "–" : value.toFixed(digits));

export function ChapterAxis({ chapters }) {
  const step = [1, 2, 5, 10, 20, 50, 100, 500].find((size) => chapters.length / size <= 20);
  return (
    <div class="along axis" aria-hidden="true">
      {chapters.map(({ id }, at) => (
        <span key={id}>{(at + 1) % step === 0 && at + 1}</span>
      ))}
    </div>
  );
}

// A bar for each chapter, which opens it. `band`: a range to shade behind the bars.
export function Bars({ label, chapters, values, low = 0, high, band, say }) {
  const share = (value) => `${(100 * (value - low)) / (high - low)}%`;
  return (
    <figure aria-label={label}>
      <figcaption class="faint">At the top of the chart: {say(high)}</figcaption>
      <div class="along bars">
        {band && <i style={{ bottom: share(band[0]), height: share(band[1] - band[0] + low) }} />}
        {chapters.map((chapter, at) => (
          <button
            type="button"
            key={chapter.id}
            tabIndex="-1"
            title={`${chapter.label}: ${values[at] == null ? "not written" : say(values[at])}`}
            onClick={() => seek(chapter.id)}
          >
            {values[at] != null && <b style={{ height: share(values[at]) }} />}
          </button>
        ))}
      </div>
      <ChapterAxis chapters={chapters} />
    </figure>
  );
}

export function Gauge({ value, range: [low, high] }) {
  const margin = (high - low || 1) / 2;
  const place = (100 * (value - low + margin)) / (high - low + 2 * margin);
  return (
    <div class="gauge">
      <i />
      <b
        class={(value < low || value > high) && "outside"}
        style={{ left: `${Math.min(Math.max(place, 0), 100)}%` }}
      />
    </div>
  );
}
