import { startCourier } from '../../core/api/delivery.ts'
import type { Home, Running } from '../../core/api/home.ts'
import { standByAsResponder } from '../../core/api/responder.ts'
import type { Snapshot } from './snapshot.ts'

/** The courier and, once answering is set up, the responder. Each stands by while another process has it. */
export class DashboardDuties implements Running {
  readonly #courier?: Running
  #responder?: Running
  /** This process is the one that answers. */
  answering = false

  constructor(
    private readonly home: Home,
    offline = false,
  ) {
    if (!offline) this.#courier = startCourier(home)
  }

  async follow({ answers }: Snapshot): Promise<void> {
    if (answers === Boolean(this.#responder)) return
    await this.#responder?.stop()
    this.answering = false
    const onTaken = (): void => {
      this.answering = true
    }
    this.#responder = answers ? await standByAsResponder(this.home, { onTaken }) : undefined
  }

  async stop(): Promise<void> {
    await this.#responder?.stop()
    await this.#courier?.stop()
  }
}
