import { execFileSync, spawnSync } from "node:child_process";

/** Installs a Debian package unless `isPresent`, which by default looks for `program` on PATH. */
export function requireProgram(
  program: string,
  debianPackage = program,
  isPresent = spawnSync("which", [program]).status === 0,
): void {
  if (isPresent) return;
  if (spawnSync("which", ["apt-get"]).status !== 0) {
    throw new Error(`Install ${program} first (Debian calls the package ${debianPackage}).`);
  }
  const asRoot = process.getuid?.() === 0 ? "" : "sudo ";
  const apt = `${asRoot}env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300`;
  console.error(`Installing ${debianPackage}…`);
  const script = `${apt} update; ${apt} install -y --no-install-recommends ${debianPackage}`;
  execFileSync("sh", ["-c", script], { stdio: ["inherit", "ignore", "inherit"] });
}
