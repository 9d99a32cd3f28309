export const MONTH_NAMES =
  "January February March April May June July August September October November December".split(" ");

export const MONTH_ABBREVIATIONS = MONTH_NAMES.map((name) => name.slice(0, 3).toLowerCase());
