// CodeMirror is large, so the list of keys does not wait for it.
import { onDemand } from "@/components/ui/on-demand";

export const KeyDetail = onDemand(
  "key detail",
  async () => (await import("./key-detail")).KeyDetail,
);

export const Editor = onDemand(
  "editor",
  async () => (await import("@/components/editing/editor")).Editor,
);

export const JsonEditor = onDemand(
  "json editor",
  async () => (await import("@/components/editing/json-editor")).JsonEditor,
);
