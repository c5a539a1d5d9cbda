/** Text that passes through any header unchanged. */
export const VISIBLE_ASCII = /^[!-~]+$/;
