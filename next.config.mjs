/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // `npm run check` type-checks; doing it again would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  // It starts threads from files of its own, which a bundle would leave behind.
  serverExternalPackages: ["piscina"],
  turbopack: { root: import.meta.dirname },
};

export default config;
