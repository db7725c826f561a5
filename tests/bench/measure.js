// Timing, and the rows of the table.
import fs from 'node:fs';

export const ROUNDS = Number(process.env.ROUNDS ?? 5);

export const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];

/** Seconds. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Runs the sides in turn, round after round, and gives each side's median. A side gives a number or an object of them. */
export async function interleave(sides, rounds = ROUNDS) {
  const results = sides.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [i, side] of sides.entries()) results[i].push(await side(round));
  return results.map((all) =>
    typeof all[0] === 'number'
      ? median(all)
      : Object.fromEntries(Object.keys(all[0]).map((key) => [key, median(all.map((one) => one[key]))])),
  );
}

/** VmRSS or VmHWM of a process, in MiB. */
export function memoryOf(pid, key) {
  return Number(new RegExp(`${key}:\\s*(\\d+)`).exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

export const figure = (number) => Number(number.toPrecision(3)).toLocaleString('en', {maximumFractionDigits: 6});

const row = (work, ours, other, unit, ratio, target, isMet) => ({
  work,
  ours: `${figure(ours)} ${unit}`,
  against: `${figure(other)} ${unit}`,
  ratio: `${figure(ratio)} ×`,
  target,
  met: isMet ? 'yes' : 'no',
});

/** Where more is better. */
export const rate = (work, ours, other, unit, least) =>
  row(work, ours, other, unit, ours / other, `≥ ${least} ×`, ours / other >= least);

/** Where less is better, as how many times less. */
export const saving = (work, ours, other, unit, least) =>
  row(work, ours, other, unit, other / ours, `≥ ${least} ×`, other / ours >= least);

/** Where less is better, as how many times more. */
export const cost = (work, ours, other, unit, most) =>
  row(work, ours, other, unit, ours / other, `≤ ${most} ×`, ours / other <= most);
