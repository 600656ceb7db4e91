// Submissions that are one click away: a benchmark's samples, and those scored earlier.
import { useRef, useState } from "preact/hooks";
import { Notice } from "../../../ui/page";
import type { Submission } from "../target";
import type { Selection } from "./selection";

interface SubmissionButtonsProps {
  label: string;
  submissions: Submission[];
  onChoose: (selection: Selection) => void;
}

export function SubmissionButtons({ label, submissions, onChoose }: SubmissionButtonsProps) {
  const [failure, setFailure] = useState("");
  const latest = useRef<Submission>(undefined);
  async function choose(submission: Submission) {
    latest.current = submission;
    setFailure("");
    try {
      const selection = await submission.load();
      if (latest.current === submission) onChoose({ ...selection, name: submission.name });
    } catch (error) {
      setFailure((error as Error).message);
    }
  }
  if (submissions.length === 0) return null;
  return (
    <>
      <fieldset class="choices">
        <legend>{label}</legend>
        {submissions.map((submission, index) => (
          <button key={index} type="button" onClick={() => choose(submission)}>
            {submission.name}
          </button>
        ))}
      </fieldset>
      {failure && <Notice tone="error">{failure}</Notice>}
    </>
  );
}
