/** Supplied by the bundler: each route file's exports, by the path of its folder. */
declare module "virtual:routes" {
  const routes: Record<string, Record<string, import("@/lib/api/route").Route>>;
  export default routes;
}
