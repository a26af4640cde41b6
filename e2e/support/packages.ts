import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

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

/** Installs a program from conda-forge. Gives nothing without micromamba, or a build for this machine. */
export function condaProgram(program: string, version: string): string | undefined {
  const prefix = join(import.meta.dirname, "../../node_modules/.cache/conda", program);
  const path = join(prefix, "bin", program);
  if (existsSync(path)) return path;
  const from = ["--override-channels", "--channel", "conda-forge", `${program}${version}`];
  const { status } = spawnSync("micromamba", ["create", "--yes", "--prefix", prefix, ...from]);
  return status === 0 ? path : undefined;
}
