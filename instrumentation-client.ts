// Without `jitless`, Zod tries `eval`, which violates the content security policy. The global is set directly, because
// importing Zod here would add it to every page's bundle.
Object.assign(((globalThis as { __zod_globalConfig?: object }).__zod_globalConfig ??= {}), { jitless: true });

/** Starts the loading bar, which `LoadingBarReset` ends. */
export function onRouterTransitionStart(url: string): void {
  const { pathname, search } = new URL(url, location.href);
  document.documentElement.toggleAttribute("data-loading", pathname + search !== location.pathname + location.search);
}
