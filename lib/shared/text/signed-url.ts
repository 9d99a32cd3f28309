import { CREDENTIAL_TAG } from "./mask-tags";

const SIGNATURE = /^(?:sig|[\w-]*(?:signature|token))=/i;
/** The parameters that S3, Cloud Storage, CloudFront and compatible services add with a signature. */
const SIGNING_PARAMETER =
  /^(?:x-(?:amz|goog|oss)-[\w-]+|response-[\w-]+|\w*access(?:key)?id|key-pair-id|policy|exp|expires?|expiry|nonce|ts|timestamp)=/i;
/** The fields of an Azure shared access signature. */
const SAS_PARAMETER = /^(?:s[veptris]|s(?:rt|pr|ip|dd|es|cid|[au]oid|duoid)|sk[a-z]{1,5}|rsc[cdelt])=/;

const isCredential = (parameter: string): boolean => SIGNATURE.test(parameter) || parameter.includes(CREDENTIAL_TAG);

/** Removes the query parameters that change each time `url` is signed. Any other text is returned unchanged. */
export function removeUrlSignature(url: string): string {
  if (!url.includes("?")) return url;
  const [, path, query = "", fragment = ""] = /^([^?\s]*)\?([^#]*)(#.*)?$/s.exec(url) ?? [];
  const parameters = query.split(/&(?:amp;)?/);
  if (!parameters.some(isCredential)) return url;
  const remaining = parameters.filter(
    (parameter) => !isCredential(parameter) && !SIGNING_PARAMETER.test(parameter) && !SAS_PARAMETER.test(parameter),
  );
  return path + (remaining.length ? `?${remaining.join("&")}` : "") + fragment;
}
