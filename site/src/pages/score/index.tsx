import type { Route } from "../../router";
import { PageHeader } from "../../ui/page";

export function ScorePage(_: { route: Route }) {
  return <PageHeader title="Score a model" />;
}
