CREATE TABLE `branches` (
	`primitive` text NOT NULL,
	`name` text NOT NULL,
	`source` text NOT NULL,
	`created_at` integer NOT NULL,
	`line` integer NOT NULL,
	`size_bytes` integer NOT NULL,
	PRIMARY KEY(`primitive`, `name`),
	FOREIGN KEY (`primitive`) REFERENCES `primitives`(`id`) ON UPDATE no action ON DELETE no action
);
