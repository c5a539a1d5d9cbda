/** The listeners stay: a terminal and npm both pass on one Ctrl-C, and the second must not cut the shutdown short. */
export const stopSignal = (): Promise<NodeJS.Signals> =>
  new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
