import { Injectable } from '@nestjs/common';
import type { Dispatcher } from 'undici';
import type { Hold } from '../../common/byte-budget.js';
import { joinCohort } from '../../common/cohort.js';
import { ReachSettings } from '../../common/config/reach.settings.js';
import { BodyCollector, type BodyLimits } from '../../common/net/body-collector.js';
import { ACCEPT_PAGE, type HttpReply, tooLarge } from '../../common/net/http-reply.js';
import { EgressService } from '../policy/egress.service.js';
import { networkError } from '../policy/network-error.js';
import type { Target } from '../policy/policy.service.js';
import { ACCEPT_ENCODING, decompress } from './decompress.js';

export interface HttpRequest {
  method?: 'GET' | 'POST';
  /** Names in lower case; they replace the defaults. */
  headers?: Record<string, string>;
  body?: string;
}

// Many sites, and every public engine, refuse a client that does not look like a browser.
const DEFAULT_HEADERS = {
  'user-agent':
    'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36',
  accept: ACCEPT_PAGE,
  'accept-language': 'en-US,en;q=0.9,*;q=0.5',
  'accept-encoding': ACCEPT_ENCODING,
};

/** One anonymous request to an admitted target. It follows no redirect. */
@Injectable()
export class HttpClient {
  constructor(
    private readonly egress: EgressService,
    private readonly reach: ReachSettings,
  ) {}

  async send(target: Target, request: HttpRequest, signal: AbortSignal, hold?: Hold): Promise<HttpReply> {
    const dispatcher = await this.egress.dispatcherFor(target);
    signal.throwIfAborted();
    const limits = { maxBytes: this.reach.MAX_PAGE_BYTES, hold };
    const reply = await this.exchange(dispatcher, target, request, limits, signal);
    await joinCohort();
    return { ...reply, body: await decompress(reply, target.url, limits) };
  }

  /** Uses `dispatch`, because undici's `request` ignores its signal until the connection is made. */
  private exchange(
    dispatcher: Dispatcher,
    target: Target,
    request: HttpRequest,
    limits: BodyLimits,
    signal: AbortSignal,
  ) {
    const { url } = target;
    const { maxBytes } = limits;
    return new Promise<HttpReply>((resolve, reject) => {
      const body = new BodyCollector(url, limits);
      const headers: HttpReply['headers'] = {};
      let status = 0;
      let running: Dispatcher.DispatchController | undefined;
      const abort = () => {
        reject(signal.reason);
        running?.abort(signal.reason);
      };
      signal.addEventListener('abort', abort);

      const options = {
        origin: url.origin,
        path: url.pathname + url.search,
        method: request.method ?? 'GET',
        headers: { ...DEFAULT_HEADERS, ...request.headers },
        body: request.body,
      };
      dispatcher.dispatch(options, {
        onRequestStart: (controller) => {
          running = controller;
          if (signal.aborted) abort();
        },
        onResponseStart: (controller, statusCode, received) => {
          if (statusCode < 200) return;
          status = statusCode;
          for (const [name, value] of Object.entries(received)) {
            headers[name] = Array.isArray(value) ? value.join(name === 'set-cookie' ? '\n' : ', ') : value;
          }
          if (Number(headers['content-length']) > maxBytes) controller.abort(tooLarge(url, maxBytes));
        },
        onResponseData: (controller, chunk) => {
          try {
            body.add(chunk);
          } catch (error) {
            controller.abort(error as Error);
          }
        },
        onResponseEnd: () => {
          signal.removeEventListener('abort', abort);
          resolve({ status, headers, body: body.take() });
        },
        onResponseError: (_controller, error) => {
          signal.removeEventListener('abort', abort);
          reject(networkError(error, url, this.egress.proxyFor(target)));
        },
      });
    });
  }
}
