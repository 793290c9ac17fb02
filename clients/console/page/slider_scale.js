// Maps a slider's steps to a key's range.
//
// Many ranges span several powers of ten. Those get a scale that is logarithmic far from zero and
// linear near it, so that the values around the default can still be told apart.

const STEPS = 200;

// Returns { steps, valueAt(step), stepOf(value) }, or null if the key has no range.
export function sliderScale({ range, default: usual }) {
  if (!range) return null;
  const { min, max } = range;
  const unit = min > 0 ? min : Math.abs(usual || 1) / 4;
  const isWide = Math.max(max, -min) / unit > (min > 0 ? 20 : 40) && (min > 0 || usual !== 0);
  const warp = isWide ? (value) => Math.asinh(value / unit) : (value) => value;
  const unwarp = isWide ? (place) => Math.sinh(place) * unit : (place) => place;
  const low = warp(min);
  const width = warp(max) - low;
  const valueAt = (step) => {
    const value = unwarp(low + (width * step) / STEPS);
    const rounded = Math.abs(value) < 1e-9 ? 0 : Number(value.toPrecision(isWide ? 2 : 3));
    return Math.min(Math.max(rounded, min), max);
  };
  return { steps: STEPS, valueAt, stepOf: (value) => ((warp(value) - low) / width) * STEPS };
}
