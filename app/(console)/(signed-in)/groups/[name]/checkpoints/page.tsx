export { CheckpointsTab as default } from "@/components/checkpoints/checkpoints-tab";
