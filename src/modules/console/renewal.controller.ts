import { Controller, Headers, HttpCode, Param, Post, Req, Res } from '@nestjs/common';
import type { Request, Response } from 'express';
import { z } from 'zod';
import type { CallContext } from '../../common/call-context.js';
import { withDeadline } from '../../common/deadline.js';
import { readBody } from '../../common/http/read-json.js';
import { BrowserService } from '../browser/browser.service.js';
import { decodeState, MAX_STATE_BYTES, parseStorageState } from '../browser/login/storage-state.js';
import { liveInput } from '../browser/renewal/live-input.js';
import { LoginProbe } from '../health/probe/login-probe.js';
import { AdminCall, readFields } from './admin-call.js';
import { AdminOnly } from './admin-only.decorator.js';
import { LiveSessionService } from './live-session.service.js';
import { OverviewService } from './overview.service.js';
import { NOTHING_TO_PROBE, RenewalService } from './renewal.service.js';
import { LOGIN_MODE_HEADER, type PushTerms, type Renewed } from './web/replies.js';

const side = z.int().min(200).max(2000);
const OPENING = z.object({ url: z.string().max(8000), width: side, height: side });
const INPUTS = z.array(liveInput).max(100);
const INPUT_DEADLINE = { ms: 30_000, message: 'The page in the live view does not respond. Cancel, and start again.' };

/** The ways to renew the shared login. */
@Controller('admin')
@AdminOnly()
export class RenewalController {
  constructor(
    private readonly renewal: RenewalService,
    private readonly live: LiveSessionService,
    private readonly overview: OverviewService,
    private readonly probe: LoginProbe,
    private readonly browser: BrowserService,
  ) {}

  /**
   * A sign-in proxy lets `login` through for `login --push`, whose question must therefore share it.
   * The page posts to `upload`, where that proxy names the admin.
   */
  @Post(['login', 'upload'])
  @HttpCode(200)
  async upload(
    @Req() request: Request,
    @Headers(LOGIN_MODE_HEADER) mode: string | undefined,
    @AdminCall() call: CallContext,
  ): Promise<Renewed | PushTerms> {
    if (mode === 'ask') return { startUrls: this.overview.startUrls, isUncheckable: this.renewal.isUncheckable };
    const state = parseStorageState(decodeState(await readBody(request, MAX_STATE_BYTES)));
    return this.renewal.renew({ way: 'upload', obtain: async () => state, unchecked: mode === 'unchecked' }, call);
  }

  @Post('probe')
  @HttpCode(200)
  async check(): Promise<{ valid: boolean; message: string }> {
    const { state, detail = '' } = await this.probe.runNow();
    if (state === 'valid') return { valid: true, message: `The login works. ${detail}`.trim() };
    return { valid: false, message: detail || (this.browser.hasLogin() ? NOTHING_TO_PROBE : 'There is no login yet.') };
  }

  @Post('live')
  async open(@Res() response: Response, @AdminCall() call: CallContext): Promise<void> {
    await this.live.attend(await readFields(response.req, OPENING), call, response);
  }

  @Post('live/:id/input')
  @HttpCode(200)
  async input(@Param('id') id: string, @Req() request: Request, @AdminCall() call: CallContext): Promise<object> {
    const inputs = await readFields(request, INPUTS);
    const { view } = await this.live.sessionOf(id, call.caller);
    await withDeadline(INPUT_DEADLINE, async (signal) => {
      for (const input of inputs) if (!signal.aborted) await view.perform(input);
    });
    return {};
  }

  /** After a refusal the view stays open, so that the admin can finish signing in. */
  @Post('live/:id/keep')
  @HttpCode(200)
  async keep(
    @Param('id') id: string,
    @Headers(LOGIN_MODE_HEADER) mode: string | undefined,
    @AdminCall() call: CallContext,
  ): Promise<Renewed> {
    const { view, end, closed } = await this.live.sessionOf(id, call.caller);
    const obtain = () => view.exportLogin();
    // Whoever cancels, or runs out of time, is told that nothing was replaced.
    const whileOpen = { ...call, signal: AbortSignal.any([call.signal, closed]) };
    const renewed = await this.renewal.renew({ way: 'live view', obtain, unchecked: mode === 'unchecked' }, whileOpen);
    end('');
    return renewed;
  }
}
