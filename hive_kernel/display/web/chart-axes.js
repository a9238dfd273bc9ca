const SECOND = 1000;
const DAY = 86_400 * SECOND;
const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];

/** 1, 2 or 5 times a power of ten. */
function roundStep(least) {
  const power = Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((first) => Number(`${first}e${power}`)).find((step) => step >= least);
}

function multiples(step, least, most) {
  const first = Math.ceil(least / step - 1e-9);
  const length = Math.floor(most / step + 1e-9) - first + 1;
  return Array.from({ length: Math.min(length, 50) }, (_, at) => (first + at) * step);
}

/** The ends of an axis, a little apart even if all values are the same. */
export function extent(values, scale) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const size = Math.max(Math.abs(least), Math.abs(most));
  if (most - least > Math.max(size * 1e-13, 1e-290)) return [least, most];
  const margin = { date: DAY, timestamp: SECOND }[scale] ?? Math.max(size * 1e-3, 1);
  return [least - margin, most + margin];
}

/** About `count` pairs of a place and its text. */
export function ticks(scale, [least, most], count) {
  const gap = (most - least) / count;
  if (scale === "date" || scale === "timestamp")
    return timeTicks(least, most, Math.max(gap, scale === "date" ? DAY : 1));
  const step = roundStep(scale === "integer" ? Math.max(gap, 1) : gap);
  const size = Math.max(Math.abs(least), Math.abs(most));
  const digits = Math.max(1, Math.min(17, Math.floor(Math.log10(size)) - Math.floor(Math.log10(step)) + 1));
  const isShortened = step >= 1e4 && digits <= 4;
  const notation = size >= 1e15 || size < 1e-4 ? "scientific" : isShortened ? "compact" : "standard";
  const { format } = new Intl.NumberFormat("en", { notation, maximumSignificantDigits: digits, useGrouping: "min2" });
  return multiples(step, least, most).map((place) => [place, place ? format(place) : "0"]);
}

/** Times are wall-clock times, so they are read as UTC wherever the browser is. */
function timeTicks(least, most, gap) {
  const iso = (place) => new Date(place).toISOString().replace("T", " ");
  if (gap > 14 * DAY) {
    const months = [1, 2, 3, 6].find((each) => each * 31 * DAY >= gap) ?? 12 * roundStep(Math.max(1, gap / DAY / 366));
    const monthOf = (place) => new Date(place).getUTCFullYear() * 12 + new Date(place).getUTCMonth();
    return multiples(months, monthOf(least - 1) + 1, monthOf(most))
      .map((month) => new Date(0).setUTCFullYear(Math.floor(month / 12), month % 12))
      .filter(Number.isFinite)
      .map((place) => [place, iso(place).slice(0, months < 12 ? -17 : -20)]);
  }
  const steps = [...CLOCK_STEPS.map((seconds) => seconds * SECOND), DAY, 2 * DAY, 7 * DAY, 14 * DAY];
  const step = gap < SECOND ? roundStep(gap) : steps.find((each) => each >= gap);
  const end = step >= DAY ? -14 : step >= 60 * SECOND ? -8 : step >= SECOND ? -5 : -1;
  // The first tick of each day names it.
  return multiples(step, least, most).map((place, at) => {
    const isNewDay = at === 0 || Math.floor(place / DAY) > Math.floor((place - step) / DAY);
    return [place, iso(place).slice(isNewDay ? 0 : -13, end)];
  });
}
