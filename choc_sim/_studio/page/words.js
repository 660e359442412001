// The page's words and numbers, in the studio's language. Each message must also be in phrases.py.

/** @type {import("./types.js").Reference} */
export const reference = await (await fetch("reference")).json();

const locale = reference.language;
const tenths = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
const rates = new Intl.NumberFormat(locale, { style: "percent", ...tenths });
const LEAST_SHOWN = 0.001;

export const whole = new Intl.NumberFormat(locale, { maximumFractionDigits: 0 }).format;
export const decimal = new Intl.NumberFormat(locale, tenths).format;
export const roughPercent = new Intl.NumberFormat(locale, { style: "percent" }).format;
const withSign = new Intl.NumberFormat(locale, { ...tenths, signDisplay: "exceptZero" }).format;

/**
 * @param {string} message A whole English sentence, with named fields in braces.
 * @param {Record<string, string | number>} fields
 */
export function say(message, fields = {}) {
  return (reference.phrases[message] ?? message).replace(/\{(\w+)\}/g, (_, name) => {
    const field = fields[name];
    return typeof field === "number" ? whole(field) : field;
  });
}

/**
 * Never rounded to 0% or 100%.
 * @param {number} rate
 */
export function percent(rate) {
  if (rate > 0 && rate < LEAST_SHOWN) return `< ${rates.format(LEAST_SHOWN)}`;
  if (rate < 1 && rate > 1 - LEAST_SHOWN) return `> ${rates.format(1 - LEAST_SHOWN)}`;
  return rates.format(rate);
}

/** @param {number} number */
export function signed(number) {
  return withSign(number).replace("-", "−");
}

/**
 * A difference of rates, in percentage points.
 * @param {number} difference
 */
export function points(difference) {
  return signed(100 * difference);
}

/**
 * A margin, in points. It is rounded up, so that it never claims more than is known.
 * @param {number} margin
 */
export function atMost(margin) {
  return decimal(Math.ceil(1000 * margin) / 10);
}

/**
 * @param {import("./types.js").Estimate} estimate
 * @param {(number: number) => string} written
 */
export function withInterval({ value, low, high }, written) {
  return say("{value} (from {low} to {high})", {
    value: written(value),
    low: written(low),
    high: written(high),
  });
}
