export { StatsTab as default } from "@/components/primitive/stats-tab";
