import { type Answer, type Client, listAll, ok } from "./client";

/** Calls on one named queue. All but `post` throw unless they succeed. */
export class QueueClient {
  readonly path: string;

  constructor(
    readonly api: Client,
    readonly primitive: { path: string },
    readonly name = "work",
  ) {
    this.path = `${primitive.path}/queues/${name}`;
  }

  post(verb: string, body?: object | string): Promise<Answer> {
    return this.api.post(`${this.path}/${verb}`, body);
  }

  async send(...jobs: object[]): Promise<any[]> {
    return (await ok(this.post("send", { jobs }), 200)).data;
  }

  async receive(options?: object): Promise<any[]> {
    return (await ok(this.post("receive", options), 200)).data;
  }

  /** Acks, nacks or extends received jobs. */
  report(verb: string, jobs: { receipt: string }[], options?: object): Promise<any> {
    return ok(this.post(verb, { receipts: jobs.map(({ receipt }) => receipt), ...options }), 200);
  }

  jobs(query = ""): Promise<any[]> {
    return listAll(this.api, `${this.path}/jobs?${query}`);
  }

  async counts(): Promise<any> {
    const queues = await listAll(this.api, `${this.primitive.path}/queues`);
    return queues.find(({ name }) => name === this.name);
  }
}
