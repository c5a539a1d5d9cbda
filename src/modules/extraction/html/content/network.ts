import type { FeatureTable } from './feature-table.js';

/** A network with one hidden layer of rectified units, of which there is a multiple of six. */
export interface Network {
  /** By feature, its weight in each unit. */
  weights: Readonly<Record<string, readonly number[]>>;
  biases: readonly number[];
  /** The weight of each unit in the result. */
  outputs: readonly number[];
  bias: number;
}

/** Each network's weights in one array: feature by feature, in the order of the table's columns. */
const packed = new WeakMap<Network, Float64Array>();

/** The likelihood, from 0 to 1, that each block is content, from the features that the table has so far. */
export function predict(network: Network, { names, values, stride, size }: FeatureTable): number[] {
  // An empty table has no columns, by which the weights would be packed for good.
  if (size === 0) return [];
  const { biases, outputs } = network;
  const units = biases.length;
  const weights =
    packed.get(network) ??
    Float64Array.from(names.flatMap((name) => biases.map((_, unit) => network.weights[name]?.[unit] ?? 0)));
  packed.set(network, weights);
  const present = new Int32Array(names.length);
  const likelihoods: number[] = [];
  for (let row = 0; row < size * stride; row += stride) {
    // Half of a block's features are zero.
    let count = 0;
    for (let feature = 0; feature < present.length; feature++) {
      if (values[row + feature] !== 0) present[count++] = feature;
    }
    let sum = network.bias;
    // Six units at a time keep their sums in registers.
    for (let unit = 0; unit < units; unit += 6) {
      let a = biases[unit] as number;
      let b = biases[unit + 1] as number;
      let c = biases[unit + 2] as number;
      let d = biases[unit + 3] as number;
      let e = biases[unit + 4] as number;
      let f = biases[unit + 5] as number;
      for (let next = 0; next < count; next++) {
        const feature = present[next] as number;
        const value = values[row + feature] as number;
        const at = feature * units + unit;
        a += value * (weights[at] as number);
        b += value * (weights[at + 1] as number);
        c += value * (weights[at + 2] as number);
        d += value * (weights[at + 3] as number);
        e += value * (weights[at + 4] as number);
        f += value * (weights[at + 5] as number);
      }
      sum += fired(a, outputs[unit]) + fired(b, outputs[unit + 1]) + fired(c, outputs[unit + 2]);
      sum += fired(d, outputs[unit + 3]) + fired(e, outputs[unit + 4]) + fired(f, outputs[unit + 5]);
    }
    likelihoods.push(1 / (1 + Math.exp(-sum)));
  }
  return likelihoods;
}

const fired = (input: number, weight = 0): number => (input > 0 ? input * weight : 0);
