const TOPICS = ['login', 'browser', 'engines'] as const;

export type Topic = (typeof TOPICS)[number];

export interface Trouble {
  since: number;
  detail?: string;
  /** The pages and portals that refuse the login. */
  refusedBy?: string[];
}

/** What is known for sure about a topic. Unset while it is unknown, or has not lasted long enough to be believed. */
export type Condition = Trouble | 'sound' | undefined;

export interface Incident extends Omit<Trouble, 'detail'> {
  toldAt: number;
}

export type Incidents = Partial<Record<Topic, Incident>>;

export interface Notice extends Trouble {
  topic: Topic;
  event: 'broken' | 'reminder' | 'recovered';
}

/** What the operator must now be told, and the incidents that are open afterwards. */
export function advance(
  before: Incidents,
  conditions: Record<Topic, Condition>,
  { now, repeatMs }: { now: number; repeatMs: number },
): { incidents: Incidents; notices: Notice[] } {
  const incidents = { ...before };
  const notices: Notice[] = [];
  for (const topic of TOPICS) {
    const [open, condition] = [before[topic], conditions[topic]];
    if (condition === 'sound') {
      if (open) notices.push({ topic, event: 'recovered', since: open.since });
      delete incidents[topic];
    } else if (condition && (!open || now - open.toldAt >= repeatMs)) {
      const { since } = open ?? condition;
      notices.push({ topic, event: open ? 'reminder' : 'broken', since, detail: condition.detail });
      incidents[topic] = { since, toldAt: now, refusedBy: condition.refusedBy };
    }
  }
  return { incidents, notices };
}
