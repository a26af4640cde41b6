import { z } from "zod";
import { ifVersion } from "@/lib/core/fields";
import { type Content, storeContent } from "@/lib/primitives/content/write";
import { operationFields } from "@/lib/primitives/time-travel/schemas";
import type { Operation } from "@/lib/primitives/time-travel/transaction";
import { applyDeletePath, changeOfDelete } from "./delete";
import { FileText, path } from "./schemas";
import { applyWriteFile } from "./write";

export const FS_OPERATIONS = [
  FileText.extend(operationFields("fs.write")).transform(
    ({ primitive, op, path, text, if_version }): Operation => {
      let content: Content;
      return {
        primitive,
        op,
        tool: "fs_write",
        async prepare(hold) {
          content = await storeContent(hold, [Buffer.from(text)]);
        },
        apply: (draft) => applyWriteFile(draft, path, content, { if_version }),
        changeOf: () => ({ targets: [path] }),
      };
    },
  ),
  z
    .strictObject({
      ...operationFields("fs.delete"),
      path,
      recursive: z.boolean().nullish(),
      if_version: ifVersion.nullish(),
    })
    .transform(
      ({ primitive, op, path, ...scope }): Operation => ({
        primitive,
        op,
        tool: "fs_delete",
        apply: (draft) => applyDeletePath(draft, path, scope),
        changeOf: () => changeOfDelete(path, scope),
      }),
    ),
] as const;
