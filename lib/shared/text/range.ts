/** UTF-16 offsets. `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}
