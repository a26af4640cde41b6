export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

// Requests and answers
export const MAX_HEADER_BYTES = 64 * KIB;
/**
 * How long a client may be idle, or send nothing of its request, or read nothing of its answer.
 * Longer than load balancers keep an idle connection, so that they close it first.
 */
export const MAX_SILENCE_MS = 75 * SECOND_MS;
export const MAX_JSON_BODY_BYTES = 160 * MIB;
/** Small, so that a caller with no key cannot fill the server's memory. */
export const MAX_KEYLESS_BODY_BYTES = MIB;
export const MAX_JSON_DEPTH = 256;
/** Fields and list items of a body, not counting those inside users' own JSON values. */
export const MAX_JSON_FIELDS = 1_000_000;
/** Of one object among those. */
export const MAX_OBJECT_FIELDS = 1000;
export const MAX_BATCH_ITEMS = 100;
export const DEFAULT_PAGE_ITEMS = 100;
export const MAX_PAGE_ITEMS = 1000;
export const MAX_PAGE_BYTES = 16 * MIB;

// One key's share of the server
/** Long polls and watches are not busy calls. */
export const MAX_BUSY_CALLS_PER_KEY = 512;
/** How long a key may have more than that. */
export const BURST_MS = SECOND_MS;
export const MAX_OPEN_CALLS_PER_KEY = 10_000;
/** Answers that its clients have yet to read. Past this, its further calls wait. */
export const MAX_UNREAD_BYTES_PER_KEY = 128 * MIB;
/** The JSON bodies of all keys together. */
export const MAX_BODY_BYTES_IN_MEMORY = 512 * MIB;
/** A body or an answer up to this size is not counted. */
export const SMALL_BODY_BYTES = 64 * KIB;
export const MAX_PIPELINED_CALLS = 256;

// Workspace
export const MAX_NAME_CHARS = 63;
export const MIN_ACCOUNT_KEY_CHARS = 24;
export const MAX_API_KEY_LIFETIME_MS = 3650 * DAY_MS;
export const SESSION_LIFETIME_MS = 30 * DAY_MS;
export const SIGN_IN_LINK_LIFETIME_MS = HOUR_MS;
export const DEFAULT_AUDIT_RETENTION_MS = 30 * DAY_MS;
export const MAX_AUDIT_RETENTION_MS = 3650 * DAY_MS;
export const USAGE_RETENTION_MS = 90 * DAY_MS;
export const STARTER_MAX_PRIMITIVES = 100;
export const STARTER_STORAGE_CAP_BYTES = GIB;

// Primitives
export const DEFAULT_PRIMITIVES_PAGE_ITEMS = 50;
export const MAX_PRIMITIVES_PAGE_ITEMS = 200;
export const MAX_RUNNING_EXPORTS = 4;
export const MAX_KEY_BYTES = 1024;
export const MIN_TTL_MS = SECOND_MS;
export const MAX_TTL_MS = 365 * DAY_MS;

// KV
export const MAX_KV_VALUE_BYTES = MIB;

// Queues
export const MAX_JOB_BODY_BYTES = MIB;
export const MAX_JOB_DELAY_MS = 365 * DAY_MS;
export const DEFAULT_JOB_ATTEMPTS = 5;
export const MAX_JOB_ATTEMPTS = 1_000_000;
export const MAX_JOB_ERROR_CHARS = 16_384;
export const MAX_DEDUP_KEY_CHARS = 1024;
export const MIN_LEASE_MS = 1;
export const DEFAULT_LEASE_MS = 30 * SECOND_MS;
export const MAX_LEASE_MS = 7 * DAY_MS;
export const MAX_RECEIVE_WAIT_MS = 30 * SECOND_MS;
export const FIRST_BACKOFF_MS = SECOND_MS;
export const MAX_BACKOFF_MS = HOUR_MS;

// Vaults
export const MAX_SECRET_BYTES = 64 * KIB;
export const MAX_SECRET_DESCRIPTION_CHARS = 1000;
/** Counting the current one. */
export const SECRET_VERSIONS_KEPT = 10;

// Memory
export const MAX_MEMORY_TEXT_BYTES = 64 * KIB;
export const MAX_MEMORY_METADATA_BYTES = 64 * KIB;
export const MAX_MEMORY_TAGS = 64;
/** A tag or the name of a thread. */
export const MAX_MEMORY_LABEL_CHARS = 256;
export const MAX_EMBEDDING_DIMENSIONS = 8192;
export const DEFAULT_RECALL_ITEMS = 10;
export const MAX_RECALL_ITEMS = 100;
/** Distinct words of a query that take part in the search. */
export const MAX_QUERY_WORDS = 512;

// SQL databases
export const MAX_DB_BYTES = 4 * GIB;
export const MAX_DB_BRANCHES = 1000;
export const MAX_SQL_RESULT_BYTES = 16 * MIB;
export const MAX_SQL_PARAMS_BYTES = 32 * MIB;
export const MAX_SQL_BATCH_STATEMENTS = 10_000;
export const DEFAULT_SQL_TIMEOUT_MS = 10 * SECOND_MS;
export const MAX_SQL_TIMEOUT_MS = 5 * MINUTE_MS;
/** What one call may write to disk, temporary files included. A VACUUM needs twice the database. */
export const MAX_SQL_SCRATCH_BYTES = 3 * MAX_DB_BYTES;
export const MAX_SQL_WORKERS = 8;
/** So that one database's branches cannot take the whole pool. */
export const MAX_SQL_WORKERS_PER_DB = 2;
export const MAX_SQL_WORKERS_PER_GROUP = 6;
export const MAX_SQL_WORKER_MEMORY_BYTES = GIB;
export const MAX_SQL_WORKER_CONNECTIONS = 16;
export const MAX_DB_CACHE_FILES = 512;
export const MAX_DB_CACHE_BYTES = 2 * MAX_DB_BYTES;

// Files and objects
export const MAX_CONTENT_BYTES = 5 * GIB;
/** Content up to this size is kept in its record, and anything larger in a blob. */
export const MAX_INLINE_BYTES = 64 * KIB;
export const MAX_CONTENT_TYPE_CHARS = 255;
export const MAX_OBJECT_METADATA_BYTES = 8 * KIB;
export const DEFAULT_SIGNED_URL_MS = 15 * MINUTE_MS;
export const MAX_SIGNED_URL_MS = 7 * DAY_MS;
/** The file that an edit reads and the one that it makes, and the text of an append. */
export const MAX_EDIT_BYTES = 32 * MIB;
/** What one recursive delete may remove inside a transaction, while other writes wait. */
export const MAX_TRANSACTION_TREE_ITEMS = 1000;
export const MAX_GLOB_CHARS = 256;
export const MAX_GLOB_ALTERNATIVES = 32;
export const MAX_PATTERN_CHARS = 1024;
/** A longer line is searched in parts of about this size. */
export const MAX_GREP_LINE_BYTES = 32 * MIB;
export const MAX_GREP_TEXT_CHARS = 4096;
/** For one edit, or for one batch of a search. */
export const MAX_TEXT_TASK_MS = 30 * SECOND_MS;
export const MAX_TEXT_THREADS = 4;
export const MAX_ARCHIVE_BYTES = 5 * GIB;
export const MAX_ARCHIVE_ENTRIES = 250_000;
/** Past `ARCHIVE_RATIO_FROM_BYTES`, an archive may unpack to this many times its own size. */
export const MAX_ARCHIVE_RATIO = 200;
export const ARCHIVE_RATIO_FROM_BYTES = 256 * MIB;

// Time travel
export const UNDO_LIFETIME_MS = DAY_MS;
export const IDEMPOTENCY_LIFETIME_MS = DAY_MS;
export const MAX_IDEMPOTENCY_KEY_CHARS = 255;
export const DEFAULT_CHECKPOINTS_KEPT = 24;
export const MAX_CHECKPOINTS_KEPT = 10_000;
/** What a database's diff shows of one table's rows. It counts them all. */
export const MAX_DIFF_ROWS = 100;
export const MAX_DIFF_ROW_BYTES = MIB;
export const SQL_DIFF_TIMEOUT_MS = 2 * MINUTE_MS;
export const MAX_IMPORT_BYTES = 64 * GIB;

export const MAX_MCP_BODY_BYTES = 16 * MIB;
/** Hosts refuse a tool's result past about 25,000 tokens, and JSON can take one for 2 characters. */
export const MAX_MCP_RESULT_CHARS = 40_000;

// LangGraph adapters
/** As base64, with its row, it fits in `MAX_SQL_RESULT_BYTES`. */
export const MAX_LANGGRAPH_VALUE_BYTES = 10 * MIB;
