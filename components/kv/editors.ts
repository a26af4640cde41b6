import { onDemand } from "@/components/ui/on-demand";

export const KeyDetail = onDemand(
  "key detail",
  async () => (await import("./key-detail")).KeyDetail,
);

export const NewKeyDialog = onDemand(
  "new key",
  async () => (await import("./new-key-dialog")).NewKeyDialog,
);
