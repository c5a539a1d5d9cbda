/** Groups neighbours: each item joins the run before it if it `belongs`, and otherwise starts one. */
export function runsOf<T>(items: readonly T[], belongs: (run: T[], item: T, index: number) => boolean): T[][] {
  const runs: T[][] = [];
  items.forEach((item, index) => {
    const run = runs.at(-1);
    if (run && belongs(run, item, index)) run.push(item);
    else runs.push([item]);
  });
  return runs;
}
