import { quote } from "@/lib/core/errors";
import { type Counts, recountItems, type Subject } from "@/lib/primitives/recount";
import { readVersion, type SecretAttrs } from "./secrets";

export function recountSecrets(subject: Subject): Promise<Counts> {
  return recountItems<SecretAttrs>(subject, async (item) => {
    for (const version of [item.version, ...item.attrs.earlier]) {
      if ((await readVersion(subject.view, item, version))?.sealed) continue;
      subject.fault(`version ${version} of ${quote(item.key)} is missing`);
    }
  });
}
