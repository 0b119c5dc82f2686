export type Interval = [low: number, high: number];

/** The normal quantile for a 95% interval. */
const Z = 1.959963984540054;
const RESAMPLES = 10_000;
/** Up to this many tasks that differ, every assignment of signs is tried. */
const EXACT_FLIPS = 16;
/** Sums of fractions that are equal on paper differ by less than this. */
const ROUNDING = 1e-9;

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: number[]): number => sum(values) / values.length;

/** Null if there is no value, or one is unknown. */
export function meanOfKnown(values: (number | null)[]): number | null {
  return values.length === 0 || values.includes(null) ? null : mean(values as number[]);
}

/** Marsaglia's xorshift from a fixed seed, so that the same log always gives the same report. */
function seeded(): () => number {
  let state = 0x9e3779b9;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** The exact two-sided McNemar test: a binomial test of the pairs that differ. */
export function mcnemar(wins: number, losses: number): number {
  const differing = wins + losses;
  // In logarithms, since 2 ** -1075 is zero.
  let term = -differing * Math.LN2;
  let tail = 0;
  for (let count = 0; count <= Math.min(wins, losses); count += 1) {
    tail += Math.exp(term);
    term += Math.log((differing - count) / (count + 1));
  }
  return Math.min(1, 2 * tail);
}

/** Tango's score interval for a difference of paired proportions. It stays wide when few pairs differ. */
export function tango(wins: number, losses: number, pairs: number): Interval {
  const isRejected = (difference: number): boolean => {
    const b = (2 * pairs - wins + losses) * difference - wins - losses;
    const c = -losses * difference * (1 - difference);
    const likeliestLoss = (Math.sqrt(Math.max(0, b * b - 8 * pairs * c)) - b) / (4 * pairs);
    const variance = pairs * (2 * likeliestLoss + difference * (1 - difference));
    return (wins - losses - pairs * difference) ** 2 > Z * Z * variance;
  };
  const boundToward = (end: number): number => {
    let [inside, outside] = [(wins - losses) / pairs, end];
    for (let round = 0; round < 50; round += 1) {
      const middle = (inside + outside) / 2;
      if (isRejected(middle)) outside = middle;
      else inside = middle;
    }
    return inside;
  };
  return [boundToward(-1), boundToward(1)];
}

/** The two-sided permutation test of a mean difference, swapping the arms within each task. */
export function signFlip(differences: number[]): number {
  const differing = differences.filter((difference) => Math.abs(difference) > ROUNDING);
  const observed = Math.abs(sum(differing)) - ROUNDING;
  const exact = differing.length <= EXACT_FLIPS;
  const rounds = exact ? 2 ** differing.length : RESAMPLES;
  const random = seeded();
  let asExtreme = 0;
  for (let round = 0; round < rounds; round += 1) {
    let total = 0;
    for (let task = 0; task < differing.length; task += 1) {
      const flipped = exact ? (round >> task) & 1 : Number(random() < 0.5);
      total += (1 - 2 * flipped) * (differing[task] as number);
    }
    if (Math.abs(total) >= observed) asExtreme += 1;
  }
  return exact ? asExtreme / rounds : (asExtreme + 1) / (rounds + 1);
}

/** The percentile interval of a mean over tasks drawn again. Null where they do not vary, as it would have no width. */
export function bootstrap(differences: number[]): Interval | null {
  const tasks = differences.length;
  if (differences.every((difference) => Math.abs(difference - (differences[0] as number)) < ROUNDING))
    return null;
  const random = seeded();
  const means = Float64Array.from({ length: RESAMPLES }, () => {
    let total = 0;
    for (let drawn = 0; drawn < tasks; drawn += 1)
      total += differences[Math.floor(random() * tasks)] as number;
    return total / tasks;
  }).sort();
  const tail = RESAMPLES * 0.025;
  return [means[tail] as number, means[RESAMPLES - 1 - tail] as number];
}
