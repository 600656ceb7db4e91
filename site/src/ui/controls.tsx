import { useId, useState } from "preact/hooks";

export interface Choice {
  id: string;
  title: string;
}

interface SelectProps {
  label: string;
  value: string;
  choices: readonly Choice[];
  onChange: (id: string) => void;
}

export function Select({ label, value, choices, onChange }: SelectProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {choices.map((choice) => (
          <option key={choice.id} value={choice.id}>
            {choice.title}
          </option>
        ))}
      </select>
    </div>
  );
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, checked, onChange }: CheckboxProps) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

/** A shell command, with a button that copies it. */
export function Command({ text }: { text: string }) {
  const [outcome, setOutcome] = useState<{ text: string; label: string }>();
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ text, label: "Copied" });
    } catch {
      setOutcome({ text, label: "Select it to copy" });
    }
  }
  return (
    <div class="command">
      <code>{text}</code>
      <button type="button" onClick={copy} aria-live="polite">
        {outcome?.text === text ? outcome.label : "Copy"}
      </button>
    </div>
  );
}
