export { ApiKeysPage as default } from "@/components/api-keys/api-keys-page";
