import { rateLimited } from "@/lib/core/errors";
import { MAX_RUNNING_EXPORTS } from "@/lib/core/limits";
import { type App, defineService } from "@/lib/workspace/app";
import { exclusively } from "@/lib/workspace/locks";

type Release = () => void;

/** This server's backups share the lock, so that a slow one does not make the next wait. */
const guard = defineService("backups", () => ({
  users: 0,
  lock: undefined as Promise<Release> | undefined,
}));

function lockBlobJob(app: App): Promise<Release> {
  return new Promise((resolve, reject) => {
    exclusively(app, "job blobs", () => new Promise<void>((release) => resolve(release))).catch(
      reject,
    );
  });
}

/** Keeps every server from removing blobs, until the function that it returns is called. */
export async function keepBlobs(app: App): Promise<Release> {
  const state = guard(app);
  if (state.users >= MAX_RUNNING_EXPORTS)
    throw rateLimited(`${state.users} backups are already running`);
  if (state.users++ === 0) state.lock = lockBlobJob(app);
  try {
    const release = await (state.lock as Promise<Release>);
    return () => {
      if (--state.users === 0) release();
    };
  } catch (error) {
    state.users--;
    throw error;
  }
}
