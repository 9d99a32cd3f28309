import type { NextConfig } from "next";

const config: NextConfig = {
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    preloadEntriesOnStart: false,
    // Even a cached script costs the browser a request, so a page gets few.
    turbopackChunking: {
      minChunkSize: 300_000,
      maxChunkSize: 900_000,
      maxMergeChunkSize: 600_000,
      requestCost: 500_000,
    },
  },
  // `npm test` runs the type checker, and `npm start` need not wait for it.
  typescript: { ignoreBuildErrors: true },
  // Also turns off the route that resizes images.
  images: { unoptimized: true },
  poweredByHeader: false,
  // By default a browser revalidates the files of public/ on every page load.
  headers: async () => [
    { source: "/(logo.svg|favicon.ico)", headers: [{ key: "cache-control", value: "public, max-age=86400" }] },
  ],
  // The link of Langfuse's `get_trace_url()`.
  redirects: async () => [{ source: "/project/:project/traces/:id", destination: "/answers/:id", permanent: false }],
};

export default config;
