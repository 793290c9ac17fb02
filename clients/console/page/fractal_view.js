// Moves a fractal's view. A deep view needs far more digits than a JavaScript number has, so the
// arithmetic is done on decimal text, through BigInt.

// The centre keeps this many decimals more than the span's first digit needs.
const GUARD_DIGITS = 8;

// Gives { digits, exponent } for digits * 10^exponent.
function parseDecimal(text) {
  const [, sign, whole, fraction = "", power = 0] =
    /^\s*([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?\s*$/i.exec(text);
  const digits = BigInt(`0${whole}${fraction}`);
  return { digits: sign === "-" ? -digits : digits, exponent: Number(power) - fraction.length };
}

function times({ digits, exponent }, factor) {
  const other = parseDecimal(factor.toExponential(11));
  return { digits: digits * other.digits, exponent: exponent + other.exponent };
}

// The power of ten of the first digit, of a positive number.
const magnitude = ({ digits, exponent }) => String(digits).length - 1 + exponent;

function sumText(terms, decimals) {
  const inLastPlaces = ({ digits, exponent }) =>
    exponent + decimals >= 0
      ? digits * 10n ** BigInt(exponent + decimals)
      : digits / 10n ** BigInt(-exponent - decimals);
  const sum = terms.map(inLastPlaces).reduce((a, b) => a + b);
  const text = String(sum < 0 ? -sum : sum).padStart(decimals + 1, "0");
  return `${sum < 0 ? "-" : ""}${text.slice(0, -decimals)}.${text.slice(-decimals)}`;
}

function scientificText(number) {
  const digits = String(number.digits).padEnd(8, "0");
  return `${digits[0]}.${digits.slice(1, 8)}e${magnitude(number)}`;
}

function turned([x, y], degrees) {
  const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
  return [x * cos - y * sin, x * sin + y * cos];
}

// Takes an offset in the picture, with y upward, to the plane, as the daemon does.
function inPlane(offset, { rotate = 0, stretch = 0, stretch_angle = 0, flip = false }) {
  const [along, across] = turned(offset, stretch_angle - rotate);
  const [re, im] = turned([along * 2 ** stretch, across / 2 ** stretch], -stretch_angle);
  return [re, flip ? -im : im];
}

// Gives the { center, span } that a request shows once its picture has been enlarged by `scale`
// about its middle, and then moved right by `x` and down by `y` times its height.
export function movedView(request, { scale, x, y }) {
  const span = times(parseDecimal(request.span), 1 / scale);
  const decimals =
    Math.max(0, -magnitude(span)) + GUARD_DIGITS + Math.ceil(Math.abs(request.stretch ?? 0));
  const offset = inPlane([-x, y], request);
  const center = request.center
    .split(",")
    .map((part, i) => sumText([parseDecimal(part), times(span, offset[i])], decimals));
  return { center: center.join(), span: scientificText(span) };
}
