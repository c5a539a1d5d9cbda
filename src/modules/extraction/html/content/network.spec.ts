import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FeatureTable } from './feature-table.js';
import { MODEL } from './model.js';
import { predict } from './network.js';

function tableOf(names, rows) {
  const table = new FeatureTable(rows.length);
  table.extend(rows, (row) => {
    for (const [at, name] of names.entries()) table.add(name, row[at]);
  });
  return table;
}

function byDefinition({ weights, biases, outputs, bias }, names, row) {
  const input = (unit) => names.reduce((sum, name, at) => sum + row[at] * weights[name][unit], biases[unit]);
  return 1 / (1 + Math.exp(-outputs.reduce((sum, weight, unit) => sum + weight * Math.max(0, input(unit)), bias)));
}

test.each(['alone', 'inContext'])(
  'the network %s gives what its definition does, even after an empty table',
  (name) => {
    const network = { ...MODEL[name] };
    const names = Object.keys(network.weights).reverse();
    const value = fc.constantFrom(0, 0, 0, 0.125, -0.25, 1);
    const row = fc.array(value, { minLength: names.length, maxLength: names.length });
    expect(predict(network, tableOf(names, []))).toEqual([]);
    const property = fc.property(fc.array(row, { maxLength: 4 }), (rows) => {
      const expected = rows.map((values) => expect.closeTo(byDefinition(network, names, values), 9));
      expect(predict(network, tableOf(names, rows))).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  },
);
