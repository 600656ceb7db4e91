// The flags of `voxtally compare` as a form. The library says which kinds and options there are.
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { KindInfo } from "#formats";
import type { Engine } from "../../../engine/engine";
import type { Inspection, ScoreRequest } from "../../../engine/protocol";
import { Await, useAsync } from "../../../ui/async";
import { Checkbox, Select } from "../../../ui/controls";
import { argument, mounted, type Selection } from "./selection";

const MISSING = [
  { id: "", title: "is an error" },
  { id: "worst", title: "takes the worst score" },
  { id: "empty", title: "counts as an empty mask" },
];
const DRAWS = [
  { id: "", title: "2,000" },
  { id: "10000", title: "10,000" },
  { id: "200", title: "200" },
  { id: "0", title: "None" },
];

interface FormProps {
  engine: Engine;
  settings: ScoreRequest;
  onChange: (changes: ScoreRequest) => void;
}

interface OptionFieldProps {
  option: KindInfo["options"][number];
  typed: string | undefined;
  onChange: (typed: string) => void;
}

function OptionField({ option, typed = "", onChange }: OptionFieldProps) {
  const id = useId();
  const usual = String(option.default);
  const choices = typeof option.default === "boolean" ? ["false", "true"] : option.choices;
  const meant = (text: string) => (text === usual ? "" : text.trim());
  const input = useRef<HTMLInputElement>(null);
  // The text follows a change from elsewhere, and is left alone while it is being typed.
  useLayoutEffect(() => {
    if (input.current && meant(input.current.value) !== typed) input.current.value = typed;
  }, [typed]);
  // Each keystroke takes effect. Waiting until the field is left would swallow a click on Score.
  const field = {
    id,
    "aria-describedby": `${id}-about`,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      onChange(meant(currentTarget.value)),
  };
  return (
    <div class="field">
      <label for={id}>{option.name}</label>
      {choices.length > 0 ? (
        <select {...field} value={typed || usual}>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input {...field} type="text" ref={input} placeholder={usual} />
      )}
      <span id={`${id}-about`} class="note">
        {option.description}
      </span>
    </div>
  );
}

interface KindOptionsProps extends Omit<FormProps, "engine"> {
  kind: KindInfo;
  /** The files could not be opened, which an option may mend. */
  needed: boolean;
}

function KindOptions({ kind, needed, settings, onChange }: KindOptionsProps) {
  const opened = useRef(false);
  opened.current ||= needed;
  function set(name: string, typed: string) {
    const all = Object.entries({ ...settings.options, [name]: typed });
    onChange({ options: Object.fromEntries(all.filter(([, value]) => value)) });
  }
  return (
    <details open={opened.current}>
      <summary>Options for {kind.title.toLowerCase()}</summary>
      <div class="options">
        {kind.options.map((option) => (
          <OptionField
            key={option.name}
            option={option}
            typed={settings.options?.[option.name]}
            onChange={(typed) => set(option.name, typed)}
          />
        ))}
      </div>
    </details>
  );
}

export function CompareOptions(props: FormProps & { inspection: Inspection | undefined }) {
  const { engine, settings, onChange, inspection } = props;
  const inferredKind = inspection?.kind;
  const needed = Boolean(inspection && !inspection.tasks);
  const library = useAsync(() => engine.ask("describe", {}), [engine]);
  if (library.state !== "ready") return null;
  const { kinds } = library.value;
  const kind = kinds.find(({ id }) => id === (settings.kind ?? inferredKind));
  const inferred = kinds.find(({ id }) => id === inferredKind);
  const automatic = inferred ? `${inferred.title}, from the files` : "From the files";
  return (
    <>
      <div class="controls">
        <Select
          label="Kind of task"
          value={settings.kind ?? ""}
          choices={[{ id: "", title: automatic }, ...kinds]}
          onChange={(id) => onChange({ kind: id || undefined, options: undefined })}
        />
        <Select
          label="A missing prediction"
          value={settings.missing ?? ""}
          choices={MISSING}
          onChange={(id) => onChange({ missing: id || undefined })}
        />
        <Select
          label="Bootstrap draws"
          value={String(settings.bootstrap ?? "")}
          choices={DRAWS}
          onChange={(id) => onChange({ bootstrap: id ? Number(id) : undefined })}
        />
      </div>
      {kind && <KindOptions key={kind.id} {...{ kind, needed, settings, onChange }} />}
    </>
  );
}

export function MetadataColumns(props: FormProps & { metadata: Selection }) {
  const { engine, settings, onChange, metadata } = props;
  const header = useAsync(
    () =>
      engine.ask(
        "columns",
        { path: argument("metadata", metadata) },
        { files: mounted("metadata", metadata) },
      ),
    [engine, metadata],
  );
  const { patient = "", by = [] } = settings;
  return (
    <Await value={header}>
      {({ columns: [, ...columns] }) => (
        <div class="controls">
          <Select
            label="Patient column"
            value={patient}
            choices={[
              { id: "", title: "As the files show" },
              { id: "none", title: "Each case is a patient" },
              ...columns.map((id) => ({ id, title: id })),
            ]}
            onChange={(id) => onChange({ patient: id || undefined })}
          />
          <fieldset class="choices">
            <legend>Subgroups by</legend>
            {columns.map((column) => (
              <Checkbox
                key={column}
                label={column}
                checked={by.includes(column)}
                onChange={(on) =>
                  onChange({ by: on ? [...by, column] : by.filter((any) => any !== column) })
                }
              />
            ))}
          </fieldset>
        </div>
      )}
    </Await>
  );
}
