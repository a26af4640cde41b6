import type { Grant, Secret, SecretInfo } from "./generated/types";
import { Handle } from "./handle";
import type { List } from "./list";
import type { AnswerOf, CallOptions, Options } from "./operations";

export class Vault extends Handle {
  get(name: string, options?: Options<"vault.read">): Promise<Secret> {
    return this.call("vault.read", { name }, options);
  }

  set(name: string, value: string, options?: Options<"vault.set", "value">): Promise<SecretInfo> {
    return this.call("vault.set", { name }, { ...options, value });
  }

  /** Whether the secret existed. */
  async delete(name: string, options?: Options<"vault.delete">): Promise<boolean> {
    return (await this.call("vault.delete", { name }, options)).deleted;
  }

  list(options?: Options<"vault.list">): List<AnswerOf<"vault.list">> {
    return this.paged("vault.list", {}, options);
  }

  versions(name: string, options?: CallOptions): List<AnswerOf<"vault.versions">> {
    return this.paged("vault.versions", { name }, options);
  }

  /** Lets a scoped key read secrets. */
  grant(grant: Options<"grant.create">): Promise<Grant> {
    return this.call("grant.create", {}, grant);
  }

  grants(options?: Options<"grant.list">): List<AnswerOf<"grant.list">> {
    return this.paged("grant.list", {}, options);
  }

  revoke(grantId: string, options?: CallOptions): Promise<void> {
    return this.call("grant.delete", { grantId }, options);
  }
}
