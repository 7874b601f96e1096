import type { ReactNode } from 'react'
import type { Diagnosis } from '../../shared/evidence.ts'
import { Name } from '../controls/text.tsx'
import { Badge, diagnosisLooks } from '../marks/Mark.tsx'
import { Row } from '../page/Rows.tsx'

const resultWords: Record<Diagnosis['result'], string> = {
  ok: 'OK',
  warning: 'Warning',
  failed: 'Failed',
  skipped: 'Skipped',
}

export function DiagnosisRow({
  diagnosis: { subject, result, detail, fix, remedy },
  end,
}: {
  diagnosis: Diagnosis
  end?: ReactNode
}): ReactNode {
  return (
    <Row
      title={<Name text={subject} />}
      end={
        <>
          <Badge look={diagnosisLooks[result]}>{resultWords[result]}</Badge>
          {end}
        </>
      }
    >
      <span className="passage">{detail}</span>
      {fix && !remedy?.replacesFix && <span className="passage fix">{fix}</span>}
    </Row>
  )
}
