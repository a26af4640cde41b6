/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // `npm run check` type-checks; doing it again would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  // It starts threads from files of its own, which a bundle would leave behind.
  serverExternalPackages: ["piscina"],
  // Only the data folder may be written. This and `isrFlushToDisk` keep caches out of the code's.
  images: { unoptimized: true },
  experimental: {
    isrFlushToDisk: false,
    // The server has its own copy of the API's routes. Next.js's copies reach their libraries
    // through symbolic links, which a package cannot hold.
    preloadEntriesOnStart: false,
  },
  turbopack: { root: import.meta.dirname },
};

export default config;
