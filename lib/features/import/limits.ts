export const MAX_UPLOAD_BYTES = 64 * 2 ** 20;
export const UPLOAD_TOO_LARGE_MESSAGE = `The upload exceeds the limit of ${MAX_UPLOAD_BYTES / 2 ** 20} MiB. Use "ragcause import" for this file.`;
