CREATE TABLE `loose_blobs` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`hash` text NOT NULL
);
--> statement-breakpoint
ALTER TABLE `records` ADD `blob_hash` text;--> statement-breakpoint
CREATE INDEX `records_by_blob` ON `records` (`blob_hash`) WHERE blob_hash is not null;