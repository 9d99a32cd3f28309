type QueryParameters = Record<string, string | number | boolean | string[] | undefined>;

/** Appends the non-empty `parameters` to `path` as a query string. An array repeats its parameter. */
export function buildHref(path: string, parameters: QueryParameters): string {
  // Loops, because a page builds hundreds of links and `flatMap` is several times slower.
  const searchParams = new URLSearchParams();
  for (const [key, value] of Object.entries(parameters))
    for (const item of Array.isArray(value) ? value : [value ?? ""])
      if (item !== "") searchParams.append(key, String(item));
  const query = searchParams.toString();
  return query ? `${path}?${query}` : path;
}
