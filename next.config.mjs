/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // `npm run check` type-checks; doing it again would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  // It starts threads from files of its own, which a bundle would leave behind.
  serverExternalPackages: ["piscina"],
  // The image optimiser keeps a cache beside the code, and only the data folder may be written.
  images: { unoptimized: true },
  // The server has its own copy of the API's routes. Next.js's copies reach their libraries through
  // symbolic links, which a package cannot hold.
  experimental: { preloadEntriesOnStart: false },
  turbopack: { root: import.meta.dirname },
};

export default config;
