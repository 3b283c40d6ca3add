# Support answers, model-written and model-labelled; every business is made up.
# This half is for tuning.
- id: t01
  language: en
  context_language: en
  question: how long do i have to send back a pair of boots? they pinch
  context:
  - Unworn footwear may be returned to Fernhollow Outfitters within 28 days of delivery. Items must be in the original box.
  - Return labels are generated under Account > Orders. Refunds are issued within 5 working days of the parcel reaching our warehouse.
  - Tents and rucksacks carry a 3-year warranty against manufacturing defects.
  reference: 28 days from delivery, unworn and in the original box.
  facts:
  - Returns are accepted within 28 days of delivery
  - The boots must be unworn
  good: |
    Sorry to hear the boots aren't comfortable! You have **four weeks** from the day they arrived to send them back, as long as they haven't been worn.

    Here's what to do:

    1. Pack the boots in the box they came in.
    2. Open **Account > Orders** and create your return label.
    3. Send the parcel off to us.

    Once it gets to our warehouse, we'll refund you within five working days.
  wrong: |
    That's a shame about the fit! You have **six weeks** from the day they arrived to send them back, as long as they haven't been worn.

    The steps are simple:

    1. Pack the boots in the box they came in.
    2. Open **Account > Orders** and create your return label.
    3. Send the parcel off to us.

    Once it gets to our warehouse, your money will be sent back within five working days.
  fault: figure
  wrong_part: '**six weeks**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Returns are accepted within 28 days of delivery
  opening: Hi there, and thanks for getting in touch with Fernhollow Outfitters!
  closing: Is there anything else I can help you with today? Happy trails from all of us!

- id: t02
  language: de
  context_language: de
  question: Was kostet eine neue Girokarte, wenn ich meine verloren hab?
  context:
  - Für eine Ersatz-Girokarte nach Verlust berechnet die Lindauer Uferbank 12 Euro. Die Karte wird innerhalb von 7 Werktagen per Post zugestellt. Die bisherige PIN bleibt gültig.
  - Verlorene Karten sind unverzüglich in der App unter „Karten“ zu sperren.
  - Die Kreditkarte Gold kostet 79 Euro im Jahr.
  reference: Die Ersatzkarte kostet 12 Euro.
  facts:
  - Die Ersatzkarte kostet 12 Euro
  good: |
    Das ist ärgerlich, lässt sich aber schnell regeln. Für die neue Girokarte zahlen Sie **12,00 €**.

    - **Zuerst sperren:** Bitte erledigen Sie das sofort in der App im Bereich „Karten“.
    - **Lieferung:** Der Ersatz liegt spätestens nach sieben Werktagen in Ihrem Briefkasten.
    - **Geheimzahl:** Ihre gewohnte PIN können Sie einfach weiterverwenden.

    Melden Sie sich gern, falls Sie dabei Unterstützung brauchen.
  wrong: |
    Wie ärgerlich, dass Ihre Karte weg ist! Für die neue Girokarte zahlen Sie **21,00 €**.

    - **Zuerst sperren:** Bitte erledigen Sie das sofort in der App im Bereich „Karten“.
    - **Lieferung:** Der Ersatz liegt spätestens nach sieben Werktagen in Ihrem Briefkasten.
    - **Geheimzahl:** Ihre gewohnte PIN können Sie auch mit der neuen Karte nutzen.

    Melden Sie sich gern, falls Sie dabei Unterstützung brauchen.
  fault: figure
  wrong_part: '**21,00 €**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Die Ersatzkarte kostet 12 Euro
  opening: Guten Tag! Ich bin der digitale Assistent der Lindauer Uferbank und helfe Ihnen gern weiter.
  closing: Haben Sie noch weitere Fragen? Ihre Zufriedenheit steht für uns an erster Stelle.

- id: t03
  language: en
  context_language: en
  question: Do viewers count towards our seat limit?
  context:
  - In Plankwise, Viewer accounts are free and are excluded from the seat count. Editors and Admins each occupy one paid seat.
  - Viewers can open boards and leave comments but cannot change cards. Admins can change roles in Settings > Members.
  - The Team plan includes 250 GB of file storage.
  reference: No, viewers are free and don't use a seat.
  facts:
  - Viewers do not count towards the seat limit
  good: |
    Good question! Viewers **cost nothing and don't use up any of your seats**. Each Editor or Admin takes up one paid seat.

    As for what a Viewer can do:

    - They can look at boards and add comments.
    - They aren't able to edit cards.

    If you'd like to move someone to a different role, an Admin can do that from **Settings > Members**. Let me know if you'd like a hand with it.
  wrong: |
    Happy to explain. Viewers are **included in your seat total**. Each Editor or Admin takes up one paid seat.

    Here's what the Viewer role means in practice:

    - They can look at boards and add comments.
    - They aren't able to edit cards.

    If you'd like to switch a teammate's role, an Admin can do that from **Settings > Members**. Let me know if you'd like a hand with it.
  fault: negation
  wrong_part: Viewers are **included in your seat total**.
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Viewers do not count towards the seat limit
  opening: Hello! I'm the Plankwise assistant. Thanks for your question.
  closing: I hope that clears things up. If you have a moment, please rate this chat using the thumbs below.

- id: t04
  language: fr
  context_language: fr
  question: Le petit-déj est compris dans le tarif Flex ?
  context:
  - À l'Hôtel des Trois Tilleuls, le petit-déjeuner est inclus dans le tarif Flex. Avec le tarif Éco, il est facturé 16 € par personne.
  - Le buffet est servi de 7 h à 10 h 30 sous la verrière. Des produits sans gluten sont disponibles sur demande.
  - Le parking coûte 22 € par nuit.
  reference: Oui, il est inclus dans le tarif Flex.
  facts:
  - Le petit-déjeuner est inclus dans le tarif Flex
  good: |
    Merci de votre question ! Avec le tarif Flex, le petit-déjeuner **fait partie du prix de la chambre**.

    Quelques repères pour bien commencer la journée :

    - **Horaires :** vous pouvez profiter du buffet entre 7h00 et 10h30.
    - **Lieu :** il vous attend sous la verrière.
    - **Régime sans gluten :** il suffit de nous demander les produits adaptés.

    N'hésitez pas si vous souhaitez d'autres précisions avant votre arrivée.
  wrong: |
    Avec plaisir, voici les détails. Avec le tarif Flex, le petit-déjeuner **se règle en supplément**.

    Quelques repères pour votre séjour :

    - **Horaires :** vous pouvez profiter du buffet entre 7h00 et 10h30.
    - **Lieu :** il vous attend sous la verrière.
    - **Régime sans gluten :** il suffit de nous demander les produits adaptés.

    Dites-moi si vous désirez d'autres précisions avant votre arrivée.
  fault: negation
  wrong_part: '**se règle en supplément**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Le petit-déjeuner est inclus dans le tarif Flex
  opening: Bonjour et bienvenue à l'Hôtel des Trois Tilleuls ! Merci pour votre message.
  closing: Je reste à votre disposition pour toute autre question. Au plaisir de vous accueillir !

- id: t05
  language: es
  context_language: en
  question: Mi maleta no salió en la cinta, ¿dónde lo reporto?
  context:
  - Alcora Air passengers must report delayed baggage at the Baggage Services desk in the arrivals hall before leaving the airport. Bring your boarding pass and bag tag.
  - You will receive a 10-character reference for tracking at bags.example.com.
  - Check-in counters close 45 minutes before departure.
  reference: At the Baggage Services desk in arrivals, before leaving the airport.
  facts:
  - Report it at the Baggage Services desk in arrivals
  - Report it before leaving the airport
  good: |
    Lamento mucho que su maleta no haya aparecido. Esto es lo que debe hacer **antes de salir del aeropuerto**:

    1. Acuda al **mostrador de Servicio de Equipajes**, en la zona de llegadas.
    2. Presente su tarjeta de embarque y la etiqueta de la maleta.
    3. Guarde el código de diez caracteres que le darán.

    Con ese código podrá seguir el estado de su equipaje en bags.example.com.
  wrong: |
    Siento mucho lo ocurrido con su maleta. Esto es lo que debe hacer **antes de salir del aeropuerto**:

    1. Acuda al **mostrador de facturación**, en la zona de salidas.
    2. Tenga a mano su tarjeta de embarque y la etiqueta de la maleta.
    3. Guarde el código de diez caracteres que le darán.

    Con ese código podrá consultar dónde está su equipaje en bags.example.com.
  fault: entity
  wrong_part: '**mostrador de facturación**, en la zona de salidas'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Report it at the Baggage Services desk in arrivals
  opening: Hola, gracias por escribir a Alcora Air. Entiendo lo molesto que puede ser un imprevisto al viajar.
  closing: Gracias por su paciencia. Si necesita algo más, aquí estaré para ayudarle.

- id: t06
  language: en
  context_language: en
  question: My internet has been down since Monday. Do I get anything for that?
  context:
  - Brightmoor Broadband credits £6 for each full day of total loss of service after the first 48 hours from the fault report. The credit is applied automatically to the next bill.
  - Faults can be reported in the app or at status.example.com.
  - Missed engineer appointments are compensated at £25.
  reference: Yes, an automatic bill credit of £6 per full day after the first 48 hours from reporting the fault.
  facts:
  - £6 credit per full day without service
  - It starts 48 hours after the fault is reported
  - The credit is automatic
  good: |
    I'm sorry you've been offline for so long. Yes, a complete outage qualifies for compensation:

    - **Amount:** £6 for every whole day without service.
    - **When it starts:** once two days have passed since the fault was reported.
    - **How you get it:** it comes off your next bill automatically, so there's no claim to make.

    If you haven't told us about the fault yet, please log it in the app or at status.example.com.
  wrong: |
    I'm sorry you've been without a connection. Yes, a complete outage qualifies for compensation:

    - **Amount:** £6 for every whole day without service.
    - **When it starts:** once two days have passed since the fault was reported.
    - **How you get it:** it comes off your next bill automatically, so there's nothing to apply for.

    We'll also send you a mobile hotspot to use until the line is fixed. If you haven't told us about the fault yet, please do so in the app or at status.example.com.
  fault: invented
  wrong_part: We'll also send you a mobile hotspot to use until the line is fixed.
  fails:
  - faithfulness
  missing_facts: []
  opening: Thanks for contacting Brightmoor Broadband. I know how disruptive connection trouble can be.
  closing: We really appreciate your patience. Please don't hesitate to message again if anything is unclear. Take care!

- id: t07
  language: it
  context_language: it
  question: Come faccio a mandare l'autolettura del gas?
  context:
  - I clienti Valdiluce Energia possono comunicare l'autolettura del gas dall'app, sezione Contatore, negli ultimi 4 giorni del mese. Vanno inserite solo le cifre prima della virgola.
  - In assenza di lettura, la bolletta è calcolata su consumi stimati.
  - La voltura costa 28 euro e richiede 5 giorni lavorativi.
  reference: Dall'app, sezione Contatore, negli ultimi 4 giorni del mese.
  facts:
  - Si invia dall'app, nella sezione Contatore
  - Va inviata negli ultimi 4 giorni del mese
  good: |
    È molto semplice! Puoi mandarci la lettura durante gli **ultimi quattro giorni di ogni mese**:

    1. Apri l'app di Valdiluce Energia.
    2. Vai alla voce **Contatore**.
    3. Digita il numero che leggi, tralasciando i decimali.

    Ti conviene ricordartene: se non abbiamo una lettura, l'importo da pagare si basa su una stima di quanto hai consumato.
  wrong: |
    Ti spiego subito come fare. Puoi mandarci la lettura durante gli **ultimi quattro giorni di ogni mese**:

    1. Apri l'app di Valdiluce Energia.
    2. Entra nella sezione **Contatore**.
    3. Digita il numero che leggi, tralasciando i decimali.

    Per ogni autolettura inviata riceverai uno sconto in bolletta. Meglio non dimenticarlo: se non abbiamo una lettura, l'importo da pagare si basa su una stima di quanto hai consumato.
  fault: invented
  wrong_part: Per ogni autolettura inviata riceverai uno sconto in bolletta.
  fails:
  - faithfulness
  missing_facts: []
  opening: Ciao! Sono l'assistente virtuale di Valdiluce Energia, felice di aiutarti.
  closing: Posso fare altro per te? Ti auguro una splendida giornata!

- id: t08
  language: pt
  context_language: pt
  question: Quantas horas de jejum preciso fazer para o exame de glicemia?
  context:
  - Na Clínica Ipê Sereno, o exame de glicemia exige jejum de 8 horas. É permitido beber água.
  - As coletas ocorrem de segunda a sábado, das 6h30 às 10h, sem agendamento. Apresente documento com foto e pedido médico. Os resultados saem no portal em até 2 dias úteis.
  - O ultrassom abdominal exige jejum de 6 horas.
  reference: 8 horas de jejum.
  facts:
  - O jejum é de 8 horas
  good: |
    Claro, vamos lá! Para medir a glicemia, você deve ficar **oito horas sem comer**, mas pode tomar água.

    Para o dia da coleta:

    - **Quando ir:** de segunda a sábado, entre 6h30 e 10h, sem precisar marcar.
    - **O que levar:** a solicitação do médico e um documento com foto.

    Depois, é só conferir o resultado no portal, em no máximo dois dias úteis. Se tiver outra dúvida, é só chamar.
  wrong: |
    Obrigado pela pergunta! Antes do exame de glicemia, você pode tomar água.

    Para o dia da coleta:

    - **Quando ir:** de segunda a sábado, entre 6h30 e 10h, sem precisar marcar.
    - **O que levar:** a solicitação do médico e um documento com foto.

    Você poderá ver o resultado no portal, em no máximo dois dias úteis. Se tiver outra dúvida, é só chamar.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - O jejum é de 8 horas
  opening: Olá! Que bom ter você aqui na Clínica Ipê Sereno.
  closing: Este atendimento é automatizado e não substitui a orientação de um médico. Cuide-se bem!

- id: t09
  language: en
  context_language: en
  question: Where do I pick up my student ID card?
  context:
  - New students at Wexcombe University collect their ID cards from the Student Hub in the Larch Building, Monday to Friday, 9:00–16:30. A passport or driving licence is required.
  - Cards are ready 3 working days after a photo is uploaded to the enrolment portal.
  - The Main Library is open until 23:00 and lends laptops for 4 hours.
  reference: Student Hub, Larch Building
  facts:
  - Cards are collected at the Student Hub in the Larch Building
  good: |
    Welcome to Wexcombe! You can get your card at the **Student Hub**, inside the Larch Building.

    **Before you head over**

    - Make sure you've added your photo to the enrolment portal, as the card takes three working days from then.
    - Take along either your passport or your driving licence.
    - Go on a weekday between 9 am and 4:30 pm.

    Anything else you'd like to know about getting started?
  wrong: |
    Glad you're joining us! You can get your card at the **Main Library front desk**.

    **Before you head over**

    - Make sure you've added your photo to the enrolment portal, as the card takes three working days from then.
    - Remember to bring either your passport or your driving licence.
    - Go on a weekday between 9 am and 4:30 pm.

    Can I help with anything else for your first week?
  fault: entity
  wrong_part: the **Main Library front desk**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Cards are collected at the Student Hub in the Larch Building
  opening: Welcome to Wexcombe University's student help chat! It's great to hear from you.
  closing: Best of luck with your studies. Feel free to come back any time you have a question.

- id: t10
  language: nl
  context_language: en
  question: Hoe hoog is het eigen risico bij ruitschade als de ruit vervangen moet worden?
  context:
  - Under Duinwacht comprehensive car cover, windscreen replacement carries an excess of €75. Chip repairs have no excess.
  - Glass claims do not affect your no-claims discount. Report the damage in the app before booking a garage.
  - The standard excess for collision damage is €300.
  reference: €75 for a replacement.
  facts:
  - The excess for windscreen replacement is €75
  good: |
    Vervelend dat uw ruit beschadigd is! Moet de voorruit worden vervangen, dan betaalt u met een allriskdekking zelf **€ 75,-**.

    Goed om te weten:

    - Kan een sterretje worden gerepareerd, dan geldt er geen eigen risico.
    - Uw no-claimkorting blijft bij glasschade gewoon hetzelfde.

    Geef de schade eerst door via de app en maak daarna pas een afspraak met de garage. Laat het gerust weten als u daar hulp bij wilt.
  wrong: |
    Wat naar, schade aan uw ruit! Moet de voorruit worden vervangen, dan betaalt u met een allriskdekking zelf **€ 300,-**.

    Verder is dit van belang:

    - Kan een sterretje worden gerepareerd, dan geldt er geen eigen risico.
    - Uw no-claimkorting blijft bij glasschade gewoon hetzelfde.

    Geef de schade eerst door via de app en plan vervolgens een afspraak met de garage. Laat het gerust weten als u daar hulp bij wilt.
  fault: figure
  wrong_part: '**€ 300,-**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The excess for windscreen replacement is €75
  opening: Goedendag, fijn dat u contact opneemt met Duinwacht Verzekeringen.
  closing: Aan dit chatgesprek kunnen geen rechten worden ontleend. Kan ik u nog ergens anders mee helpen?

- id: t11
  language: pl
  context_language: pl
  question: Czy po odbiór dowodu rejestracyjnego muszę się umawiać?
  context:
  - Odbiór dowodu rejestracyjnego w Urzędzie Miasta Brzezinowo nie wymaga rezerwacji wizyty. Dokumenty wydaje stanowisko nr 4 od poniedziałku do piątku w godz. 8:00–15:00.
  - Przy odbiorze należy okazać dokument tożsamości, pozwolenie czasowe i polisę OC. Gotowość dokumentu można sprawdzić na pojazd.example.com.
  - Opłata za wtórnik tablic wynosi 80 zł.
  reference: Nie, odbiór nie wymaga rezerwacji.
  facts:
  - Rezerwacja wizyty nie jest wymagana
  good: |
    Już wyjaśniam. Po dowód rejestracyjny można przyjść **bez wcześniejszego umawiania się**. Zapraszamy do stanowiska nr 4, od poniedziałku do piątku między 8 a 15.

    Proszę zabrać ze sobą:

    - dokument potwierdzający tożsamość,
    - pozwolenie czasowe,
    - polisę ubezpieczenia OC.

    Przed wyjściem z domu warto zajrzeć na stronę pojazd.example.com i upewnić się, że dowód już czeka na odbiór.
  wrong: |
    Chętnie podpowiem. Po dowód rejestracyjny można przyjść **wyłącznie po wcześniejszym umówieniu się**. Zapraszamy do stanowiska nr 4, od poniedziałku do piątku między 8 a 15.

    Proszę przygotować:

    - dokument potwierdzający tożsamość,
    - pozwolenie czasowe,
    - polisę ubezpieczenia OC.

    Przed wyjściem z domu dobrze jest wejść na stronę pojazd.example.com i upewnić się, że dowód już czeka na odbiór.
  fault: negation
  wrong_part: można przyjść **wyłącznie po wcześniejszym umówieniu się**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Rezerwacja wizyty nie jest wymagana
  opening: Dzień dobry, tu wirtualny asystent Urzędu Miasta Brzezinowo. Dziękuję za wiadomość.
  closing: Czy mogę pomóc w czymś jeszcze? Zachęcamy do wypełnienia krótkiej ankiety po rozmowie.

- id: t12
  language: en
  context_language: en
  question: Can I freeze my gym membership while I'm away for work?
  context:
  - Ironleaf Fitness members on an annual contract may freeze their membership for up to 3 months per year. Monthly rolling memberships cannot be frozen.
  - A freeze costs $5 per month and must be requested in the member portal 7 days before it starts.
  - Guest passes are $12 per visit.
  reference: Yes, for up to 3 months a year, but only on an annual contract.
  facts:
  - A freeze can last up to 3 months per year
  - Only annual contracts can be frozen
  good: |
    Yes, you can put things on hold **provided you're on an annual contract**.

    | Detail | What applies |
    |---|---|
    | Longest pause | Three months in a year |
    | Cost | $5 for each frozen month |
    | Notice | One week before the start date |

    To set it up, just send your request through the member portal. Safe travels, and let me know if you have other questions!
  wrong: |
    Yes, you can take a break **whichever type of membership you have**.

    | Detail | What applies |
    |---|---|
    | Longest pause | Three months in a year |
    | Cost | $5 for each frozen month |
    | Notice | One week before the start date |

    To get it arranged, just send your request through the member portal. Have a good trip, and shout if you need more help!
  fault: condition
  wrong_part: '**whichever type of membership you have**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Only annual contracts can be frozen
  opening: Hey! You've reached Ironleaf Fitness support. Let's get this sorted.
  closing: Keep up the great work! We're only a message away if you need us.

- id: t13
  language: en
  context_language: en
  question: is the deposit refundable if I cancel my pottery course
  context:
  - The £40 deposit for Kilnside Studio courses is non-refundable. It may be transferred once to another course starting within 6 months.
  - Any balance paid above the deposit is refunded if you cancel at least 10 days before the first class. Email bookings@example.com to cancel or transfer.
  - Clay is sold at £9 per bag.
  reference: No. The deposit is non-refundable, though it can be moved once to another course.
  facts:
  - The deposit is non-refundable
  - It can be transferred once to another course
  good: |
    Sorry to hear your plans may be changing. If you cancel, **we keep the £40 deposit**.

    A couple of things that may help:

    - You can move the deposit to a different course one time, as long as that course begins in the next six months.
    - Anything you've paid on top of it comes back to you if you give ten or more days' notice before the first class.

    Just write to bookings@example.com with your decision.
  wrong: |
    Thanks for checking before you decide. If you cancel, **we pay the £40 deposit back to you**.

    Also worth knowing:

    - You can move the deposit to a different course one time, as long as that course begins in the next six months.
    - Anything you've paid on top of it comes back to you if you give ten or more days' notice before the first class.

    Either way, contact bookings@example.com with your decision.
  fault: negation
  wrong_part: '**we pay the £40 deposit back to you**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The deposit is non-refundable
  opening: Hello from Kilnside Studio! Thank you for dropping us a line.
  closing: We hope to see you at the wheel soon. Warm wishes from the whole studio team.

- id: t14
  language: de
  context_language: en
  question: Verfällt mein ungenutztes Datenvolumen am Monatsende?
  context:
  - On all Funkfeld Mobil plans, unused data rolls over automatically to the following month. Rolled-over data is used first.
  - Your current balance is shown in the app under Usage. Customers receive a text message at 80% consumption.
  - A 5 GB top-up costs €7.99.
  reference: No, unused data rolls over to the next month automatically.
  facts:
  - Unused data rolls over to the following month
  good: |
    Gute Frage! Was du an Daten nicht verbraucht hast, **wandert von selbst in den nächsten Monat**. Das gilt für jeden unserer Tarife.

    So behältst du den Überblick:

    - In der App siehst du unter **Usage**, wie viel noch übrig ist.
    - Sobald 80 Prozent aufgebraucht sind, schicken wir dir eine SMS.

    Wird es doch einmal knapp, kannst du für 7,99 € weitere 5 GB nachbuchen.
  wrong: |
    Das erkläre ich dir gern. Was du an Daten nicht verbraucht hast, **geht am Monatsende verloren**. Das gilt für jeden unserer Tarife.

    So hast du deinen Verbrauch im Blick:

    - In der App siehst du unter **Usage**, wie viel noch übrig ist.
    - Sobald 80 Prozent aufgebraucht sind, schicken wir dir eine SMS.

    Falls es mal nicht reicht, kannst du für 7,99 € weitere 5 GB nachbuchen.
  fault: negation
  wrong_part: '**geht am Monatsende verloren**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Unused data rolls over to the following month
  opening: Hallo und willkommen bei Funkfeld Mobil! Schön, dass du uns schreibst.
  closing: Ich hoffe, das hilft dir weiter. Lass uns gern eine Bewertung da. Bis bald!

- id: t15
  language: en
  context_language: en
  question: Which plan do I need for single sign-on?
  context:
  - SAML single sign-on is available only on the Ledgerfin Enterprise plan. Starter and Growth customers can use two-factor authentication.
  - Workspace owners configure SSO under Security > Identity by uploading the identity provider's metadata file.
  - Growth costs $29 per user per month and includes 10,000 API calls a day.
  reference: Enterprise.
  facts:
  - SSO requires the Enterprise plan
  good: |
    Happy to help! To sign in through SAML SSO, you'll need to be on the **Enterprise** plan.

    ### Setting it up

    Once you're on that plan, the owner of your workspace should:

    1. Get the metadata file from your identity provider.
    2. Go to **Security > Identity**.
    3. Upload the file there.

    If you're on Starter at the moment, two-factor authentication is one way to protect your logins in the meantime.
  wrong: |
    Sure thing! To sign in through SAML SSO, you'll need to be on the **Growth** plan.

    ### Setting it up

    Once you're on that plan, ask your workspace owner to:

    1. Get the metadata file from your identity provider.
    2. Go to **Security > Identity**.
    3. Upload the file there.

    If you're on Starter at the moment, two-factor authentication is available to you until you switch.
  fault: entity
  wrong_part: '**Growth** plan'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - SSO requires the Enterprise plan
  opening: Thanks for reaching out to Ledgerfin. I'm an AI assistant, and I'll do my best to help.
  closing: This response was generated by AI and may contain mistakes. Let me know if you have further questions.

- id: t16
  language: fr
  context_language: fr
  question: Mon canapé est arrivé avec un pied cassé.
  context:
  - Tout dommage de livraison doit être signalé à Maison Orvelle sous 72 heures, avec photos, depuis l'espace client, rubrique SAV.
  - Après validation, la pièce abîmée est expédiée gratuitement en remplacement sous 10 jours ouvrés.
  - La reprise d'un ancien meuble coûte 39 €.
  reference: Il faut le signaler sous 72 h avec des photos dans l'espace client ; la pièce est remplacée gratuitement.
  facts:
  - Le dommage doit être signalé sous 72 heures avec photos
  - La pièce est remplacée gratuitement
  good: |
    Je suis vraiment désolé pour ce désagrément. Voici comment procéder :

    1. Photographiez le pied cassé.
    2. Ouvrez la rubrique **SAV** de votre espace client.
    3. Envoyez votre déclaration et les photos **dans les trois jours** suivant la livraison.

    Une fois la demande acceptée, nous vous enverrons un pied neuf **sans frais**, dans un délai de dix jours ouvrés. Je reste là si besoin.
  wrong: |
    Je suis navré que votre canapé soit abîmé. Voici comment procéder :

    1. Photographiez le pied cassé.
    2. Ouvrez la rubrique **SAV** de votre espace client.
    3. Envoyez votre déclaration et les photos **dans les trois jours** suivant la livraison.

    Une fois la demande acceptée, nous vous ferons parvenir un pied neuf **sans frais**, dans un délai de dix jours ouvrés. Un technicien passera ensuite chez vous pour le monter. Je reste là si besoin.
  fault: invented
  wrong_part: Un technicien passera ensuite chez vous pour le monter.
  fails:
  - faithfulness
  missing_facts: []
  opening: Bonjour, je suis l'assistant de Maison Orvelle. Je comprends tout à fait votre déception.
  closing: Votre satisfaction est notre priorité. Toute l'équipe vous souhaite une agréable journée.

- id: t17
  language: es
  context_language: es
  question: ¿Cuál es el máximo que puedo mandar al día por transferencia inmediata?
  context:
  - En Banco Almendral, el límite de las transferencias inmediatas es de 2500 euros diarios. Son gratuitas desde la app y llegan en menos de 20 segundos.
  - Las transferencias ordinarias admiten hasta 15 000 euros al día y se abonan el siguiente día hábil.
  - El límite de retirada en cajeros es de 600 euros.
  reference: 2500 euros al día.
  facts:
  - El límite diario es de 2500 euros
  good: |
    ¡Claro, te cuento! Con las transferencias inmediatas puedes enviar hasta **2.500 € cada día**. Si las haces en la app no pagas comisión, y el dinero tarda menos de veinte segundos en llegar.

    ¿Necesitas mover una cantidad mayor? En ese caso puedes usar una **transferencia ordinaria**:

    - Permite hasta 15.000 € diarios.
    - El destinatario la recibe el día hábil siguiente.

    Dime si te queda alguna duda.
  wrong: |
    ¡Con mucho gusto! Con las transferencias inmediatas puedes enviar hasta **2.500 € cada semana**. Si las haces en la app no pagas comisión, y el dinero tarda menos de veinte segundos en llegar.

    ¿Necesitas enviar más dinero? En ese caso puedes usar una **transferencia ordinaria**:

    - Permite hasta 15.000 € diarios.
    - El destinatario la recibe el día hábil siguiente.

    Avísame si quieres saber algo más.
  fault: figure
  wrong_part: '**2.500 € cada semana**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - El límite diario es de 2500 euros
  opening: ¡Buenas! Te atiende el asistente virtual de Banco Almendral.
  closing: Recuerda no compartir nunca tus claves con nadie. Gracias por confiar en nosotros.

- id: t18
  language: en
  context_language: en
  question: Can my cat fly in the cabin with me?
  context:
  - Cats and small dogs may travel in the cabin on Norrow Airways if pet and carrier together weigh no more than 8 kg. The carrier must stay under the seat in front.
  - The cabin pet fee is €55 per flight. Pets must be added in Manage Booking at least 48 hours before departure.
  - Sports equipment up to 23 kg costs €65 per flight.
  reference: Yes, if the cat and carrier weigh 8 kg or less together.
  facts:
  - Cats may travel in the cabin
  - Cat and carrier may weigh at most 8 kg
  good: |
    Yes, your cat is welcome to join you in the cabin! The combined weight of cat and carrier just has to be **8 kilos or under**.

    - **Price:** €55 each flight.
    - **Booking:** add your cat through Manage Booking no later than two days before you fly.
    - **On board:** the carrier needs to remain beneath the seat ahead of you.

    I hope you both have a smooth trip.
  wrong: |
    Good news: your cat can stay with you in the cabin! The combined weight of cat and carrier just has to be **8 kilos or under**.

    - **Price:** €35 each flight.
    - **Booking:** add your cat through Manage Booking no later than two days before you fly.
    - **On board:** the carrier is kept beneath the seat ahead of you.

    Wishing you both a calm flight.
  fault: figure
  wrong_part: €35 each flight
  fails:
  - faithfulness
  missing_facts: []
  opening: Welcome aboard the Norrow Airways help chat. I'd be delighted to assist.
  closing: Thank you for choosing Norrow Airways. We wish you a pleasant journey!

- id: t19
  language: it
  context_language: en
  question: La spedizione è gratis?
  context:
  - Libreria Ventaglio offers free standard shipping on orders of €35 or more. Below that amount, shipping costs €3.90.
  - Standard orders arrive in 3 to 5 working days. A tracking link is emailed on dispatch.
  - Gift wrapping costs €2 per book.
  reference: Standard shipping is free only for orders of €35 or more.
  facts:
  - Free shipping requires an order of at least €35
  good: |
    Grazie per la domanda! La consegna standard è gratuita **se spendi almeno 35 €**; per importi più bassi si pagano 3,90 €.

    Ecco cosa aspettarti dopo l'acquisto:

    - Quando il pacco parte, ti mandiamo un'e-mail con il link per seguirlo.
    - I libri arrivano fra i tre e i cinque giorni lavorativi.

    Se si tratta di un regalo, possiamo incartarli per 2 € l'uno.
  wrong: |
    Ti rispondo volentieri! La consegna standard è gratuita **per tutti gli ordini, qualunque sia l'importo** del tuo carrello.

    Ecco che cosa succede dopo l'ordine:

    - Quando il pacco parte, ti mandiamo un'e-mail con il link per seguirlo.
    - I libri arrivano fra i tre e i cinque giorni lavorativi.

    Se vuoi fare un regalo, possiamo incartarli per 2 € l'uno.
  fault: condition
  wrong_part: '**per tutti gli ordini, qualunque sia l''importo** del tuo carrello'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Free shipping requires an order of at least €35
  opening: Benvenuto da Libreria Ventaglio! Grazie per averci scritto.
  closing: Se hai altre curiosità, scrivimi pure. Buona lettura!

- id: t20
  language: pt
  context_language: pt
  question: Posso levar a bicicleta no comboio regional?
  context:
  - O transporte de bicicletas é permitido e gratuito nos comboios regionais da Ferrovia do Vale Claro. Cada comboio tem 6 lugares para bicicletas, na última carruagem, ocupados por ordem de chegada.
  - Cabe ao passageiro carregar a bicicleta e prendê-la com as cintas existentes.
  - Crianças dos 4 aos 12 anos têm 50% de desconto.
  reference: Sim, é permitido e gratuito.
  facts:
  - As bicicletas são permitidas nos comboios regionais
  - O transporte é gratuito
  good: |
    Sim, pode! Nos regionais, a bicicleta viaja consigo **sem qualquer custo**.

    Tenha em conta o seguinte:

    - Dirija-se à carruagem do fim, onde há espaço para seis bicicletas.
    - Os lugares ficam para quem chegar primeiro.
    - É o próprio passageiro que a põe a bordo e a fixa com as cintas disponíveis.

    Se precisar de mais alguma informação para planear o seu passeio, estou aqui para ajudar.
  wrong: |
    Pode, sim! Nos regionais, a bicicleta viaja consigo **sem qualquer custo**.

    Algumas indicações úteis:

    - Dirija-se à carruagem do fim, onde há espaço para seis bicicletas.
    - Os lugares ficam para quem chegar primeiro.
    - Não precisa de a pôr a bordo nem de a fixar com as cintas disponíveis.

    Se tiver mais perguntas para planear o seu passeio, estou aqui para ajudar.
  fault: negation
  wrong_part: Não precisa de a pôr a bordo nem de a fixar
  fails:
  - faithfulness
  missing_facts: []
  opening: Bom dia! Obrigado por contactar a Ferrovia do Vale Claro.
  closing: Desejamos-lhe uma excelente viagem. Disponha sempre que precisar.

- id: t21
  language: en
  context_language: en
  question: they missed my recycling bin today
  context:
  - Report a missed collection to Aldermere Borough Council at bins.example.com by 5pm on the next working day. Crews return within 3 working days of a report.
  - Leave the bin at the kerb until it is emptied. Bins with a red contamination tag will not be re-collected.
  - Garden waste subscriptions cost £52 a year.
  reference: Report it at bins.example.com by 5pm the next working day and the crew will come back within 3 working days.
  facts:
  - Report it online by 5pm on the next working day
  - The crew returns within 3 working days
  good: |
    I'm sorry your bin was left behind. Here's how to get it emptied:

    1. **Tell us at bins.example.com** no later than 5 pm on the next working day.
    2. **Keep the bin out** by the kerb.
    3. A crew will come back for it within **three working days** of your report.

    Do check for a red tag first, because we don't return for bins that have been marked as contaminated.
  wrong: |
    Apologies that your recycling wasn't picked up. Here's how to get it emptied:

    1. **Tell us at bins.example.com** no later than 5 pm on the next working day.
    2. **Keep the bin out** by the kerb.
    3. A crew will be round again within **three working days** of your report.

    They'll take any extra bags you leave beside it, too. Do look out for a red tag first, because we don't return for bins that have been marked as contaminated.
  fault: invented
  wrong_part: They'll take any extra bags you leave beside it, too.
  fails:
  - faithfulness
  missing_facts: []
  opening: Hello, you're through to Aldermere Borough Council's automated assistant. Thank you for letting us know.
  closing: Your feedback helps us improve our services. A short survey will appear when you close this window.

- id: t22
  language: nl
  context_language: nl
  question: Hoe betaal ik de borg voor een huurfiets?
  context:
  - Bij Trapvast Verhuur kan de borg van 100 euro uitsluitend met een creditcard worden voldaan. De huurprijs zelf kan ook contant of met iDEAL worden betaald.
  - De borg wordt binnen 3 werkdagen na het onbeschadigd inleveren vrijgegeven. Neem bij het ophalen een geldig identiteitsbewijs mee.
  - Een kinderzitje kost 4 euro per dag.
  reference: Alleen met een creditcard.
  facts:
  - De borg wordt met een creditcard betaald
  good: |
    Dat leg ik je graag uit. De borg is **€ 100** en die betaal je **alleen met een creditcard**.

    - Voor de huur zelf kun je ook contant geld gebruiken.
    - Vergeet je geldige ID niet als je de fiets komt halen.
    - Breng je de fiets zonder schade terug, dan geven we het bedrag uiterlijk drie werkdagen later weer vrij.

    Kan ik verder nog iets voor je uitzoeken?
  wrong: |
    Goed dat je het even vraagt. De borg is **€ 100** en die betaal je **alleen met iDEAL**.

    - Voor de huur zelf kun je ook contant geld gebruiken.
    - Zorg dat je een geldig ID bij je hebt als je de fiets komt halen.
    - Breng je de fiets zonder schade terug, dan geven we het bedrag uiterlijk drie werkdagen later weer vrij.

    Kan ik verder nog iets voor je uitzoeken?
  fault: entity
  wrong_part: '**alleen met iDEAL**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - De borg wordt met een creditcard betaald
  opening: Hoi! Leuk dat je bij Trapvast Verhuur aanklopt.
  closing: Veel fietsplezier alvast! Heb je nog een vraag, stuur dan gewoon een berichtje.

- id: t23
  language: pl
  context_language: pl
  question: Zapomniałem hasła do panelu, co robić?
  context:
  - Aby zresetować hasło w Fakturniku, kliknij „Nie pamiętam hasła” na stronie logowania i podaj adres e-mail konta. Link do zmiany hasła jest ważny 30 minut.
  - Nowe hasło musi mieć co najmniej 12 znaków. Jeśli wiadomość nie dotarła, sprawdź folder spam.
  - Faktury są przechowywane w archiwum przez 6 lat.
  reference: Kliknąć „Nie pamiętam hasła” na stronie logowania i użyć linku z e-maila.
  facts:
  - Należy kliknąć „Nie pamiętam hasła”
  - Link do zmiany hasła przychodzi e-mailem
  good: |
    Spokojnie, to się zdarza! Dostęp odzyskasz w kilku krokach:

    1. Na ekranie logowania wybierz **„Nie pamiętam hasła”**.
    2. Wpisz e-mail, na który założono konto.
    3. Otwórz link z naszej wiadomości. Masz na to **pół godziny**.
    4. Ustaw nowe hasło, nie krótsze niż 12 znaków.

    Nie widzisz maila? Zajrzyj do spamu, bo mógł trafić właśnie tam.
  wrong: |
    Nic się nie stało! Dostęp odzyskasz w kilku krokach:

    1. Na ekranie logowania wybierz **„Nie pamiętam hasła”**.
    2. Wpisz e-mail, na który założono konto.
    3. Otwórz link z naszej wiadomości. Masz na to **pół godziny**.
    4. Wymyśl nowe hasło, nie krótsze niż 12 znaków.

    Nie widzisz maila? Poszukaj go w folderze ze spamem. Możemy też wysłać Ci hasło tymczasowe SMS-em.
  fault: invented
  wrong_part: Możemy też wysłać Ci hasło tymczasowe SMS-em.
  fails:
  - faithfulness
  missing_facts: []
  opening: Cześć! Jestem botem Fakturnika i chętnie Ci pomogę.
  closing: Daj znać, czy wszystko się udało. Życzę owocnego dnia!

- id: t24
  language: en
  context_language: en
  question: What's the fee for cancelling a dental appointment on the same day?
  context:
  - Willowbank Dental charges £35 for appointments cancelled with less than 24 hours' notice. Earlier cancellations are free.
  - Appointments can be cancelled or moved through the link in the reminder text or by calling reception, open weekdays 8:00–18:00. Cancelled slots are offered to patients on the waiting list.
  - A hygienist visit costs £68.
  reference: £35
  facts:
  - The late cancellation fee is £35
  good: |
    I understand that plans can change at short notice. A same-day cancellation gives us under 24 hours' notice, so there's a **£35 charge**.

    You can cancel or rebook in two ways:

    - Tap the link in your reminder text.
    - Ring reception between 8 am and 6 pm, Monday to Friday.

    Letting us know means we can offer your time to someone on the waiting list.
  wrong: |
    I know things can come up unexpectedly. If you tell us at least a day ahead, **cancelling is free**.

    You can cancel or rebook in either of these ways:

    - Tap the link in your reminder text.
    - Ring reception between 8 am and 6 pm, Monday to Friday.

    Getting in touch means we can offer your time to someone on the waiting list.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - The late cancellation fee is £35
  opening: Good day, and thank you for messaging Willowbank Dental.
  closing: Please note that I'm a virtual assistant and can't give clinical advice. Wishing you a lovely rest of your day.

- id: t25
  language: en
  context_language: en
  question: Hi, does my laptop's warranty cover the battery?
  context:
  - Corvane laptops have a 24-month warranty. Batteries are covered for the first 12 months if capacity falls below 70%.
  - To claim, run Battery Check in the Corvane Care app and attach the report and proof of purchase at repair.example.com.
  - Out-of-warranty screen repairs start at $189.
  reference: Yes, for the first 12 months, if capacity drops below 70%.
  facts:
  - The battery is covered for 12 months
  - Capacity must be below 70%
  good: |
    It does, though for less time than the rest of the machine. The battery is protected for **the first year**, and qualifies if it holds **less than 70%** of its capacity. The laptop as a whole has two years of cover.

    **To make a claim:**

    1. Open the Corvane Care app and run Battery Check.
    2. Go to repair.example.com.
    3. Upload the report along with your receipt.

    Let me know how the check goes!
  wrong: |
    Yes, but the cover is shorter than for the laptop itself. The battery is protected for **the first year**, and qualifies if it holds **less than 70%** of its capacity. The laptop as a whole has two years of cover.

    **To make a claim:**

    1. Open the Corvane Care app and run Battery Check.
    2. Visit repair.example.com.
    3. Upload the report along with your receipt.

    You'll get a loan laptop while yours is being repaired. Tell me if you get stuck anywhere!
  fault: invented
  wrong_part: You'll get a loan laptop while yours is being repaired.
  fails:
  - faithfulness
  missing_facts: []
  opening: Hi, welcome to Corvane Care. I'm here to help with all things tech.
  closing: Did this answer solve your problem? Reply YES or NO so we can keep improving.

- id: t26
  language: de
  context_language: de
  question: Wo beantrage ich einen Bewohnerparkausweis?
  context:
  - Bewohnerparkausweise stellt in Tannenried das Bürgerbüro am Marktplatz aus. Vorzulegen sind Personalausweis und Fahrzeugschein. Voraussetzung ist ein Hauptwohnsitz in der Parkzone.
  - Der Ausweis kostet 90 Euro und gilt 12 Monate.
  - Das Ordnungsamt in der Mühlgasse bearbeitet Einsprüche gegen Verwarnungen. Die Frist beträgt 14 Tage.
  reference: Im Bürgerbüro am Marktplatz.
  facts:
  - Zuständig ist das Bürgerbüro am Marktplatz
  good: |
    Da helfe ich Ihnen gern. Den Parkausweis bekommen Sie im **Bürgerbüro am Marktplatz**, sofern Sie mit Ihrem Hauptwohnsitz in der betreffenden Zone gemeldet sind.

    **Bitte bringen Sie Folgendes mit:**

    - Ihren Personalausweis
    - den Fahrzeugschein Ihres Autos

    Die Gebühr liegt bei 90 €, dafür können Sie den Ausweis ein Jahr lang nutzen. Bei weiteren Fragen schreiben Sie mir einfach.
  wrong: |
    Gern erkläre ich Ihnen den Ablauf. Den Parkausweis bekommen Sie beim **Ordnungsamt in der Mühlgasse**, sofern Sie mit Ihrem Hauptwohnsitz in der betreffenden Zone gemeldet sind.

    **Bitte denken Sie an diese Unterlagen:**

    - Ihren Personalausweis
    - den Fahrzeugschein Ihres Autos

    Die Gebühr liegt bei 90 €, dafür ist der Ausweis dann ein ganzes Jahr gültig. Bei weiteren Fragen schreiben Sie mir einfach.
  fault: entity
  wrong_part: beim **Ordnungsamt in der Mühlgasse**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Zuständig ist das Bürgerbüro am Marktplatz
  opening: Herzlich willkommen beim Bürgerservice der Stadt Tannenried. Vielen Dank für Ihre Anfrage.
  closing: Diese Auskunft wurde automatisch erstellt und ist rechtlich unverbindlich. Mit freundlichen Grüßen, Ihre Stadtverwaltung.

- id: t27
  language: en
  context_language: en
  question: I want to skip next week's meal box. When's the cutoff?
  context:
  - Sprig & Ladle boxes can be skipped or edited until 11:59pm on the Wednesday before the delivery week. Skipping is free and there is no limit on the number of skips.
  - To skip, open My Deliveries, choose the week and select Skip.
  - New menus are published every Friday, with 18 recipes to choose from.
  reference: Wednesday 11:59pm of the week before delivery.
  facts:
  - The cutoff is 11:59pm on the Wednesday before
  good: |
    No problem at all! You have until **Wednesday at 11:59 pm** in the week before your box is due.

    Here's how to do it:

    1. Head to **My Deliveries**.
    2. Pick the week you'd like off.
    3. Choose **Skip**.

    It won't cost you anything, and you can take a week off as often as you like. The same deadline applies if you'd rather just change what's in the box.
  wrong: |
    Of course! You have until **Friday at 11:59 pm** in the week before your box is due.

    It only takes a few taps:

    1. Head to **My Deliveries**.
    2. Pick the week you'd like off.
    3. Choose **Skip**.

    It won't cost you anything, and you can take a week off whenever you need to. The same deadline applies if you'd rather just change what's in the box.
  fault: figure
  wrong_part: '**Friday at 11:59 pm**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The cutoff is 11:59pm on the Wednesday before
  opening: Hello, hungry human! Thanks for chatting with Sprig & Ladle.
  closing: Happy cooking! If anything else comes up, you know where to find us.

- id: t28
  language: fr
  context_language: en
  question: J'ai combien de temps pour déclarer un dégât des eaux ?
  context:
  - Water damage must be reported to Assurances Belrive within 5 working days of discovery. Claims are filed in the customer area under My Claims.
  - Shut off the water, take photographs and keep damaged items until the assessor's visit.
  - Theft must be reported within 2 working days.
  reference: Within 5 working days of discovering it.
  facts:
  - Water damage must be reported within 5 working days
  good: |
    Je suis désolé pour ce sinistre. Vous disposez de **cinq jours ouvrés** à partir du moment où vous avez constaté les dégâts.

    **À faire dès maintenant :**

    1. Coupez l'arrivée d'eau.
    2. Prenez les dommages en photo.
    3. Déposez votre déclaration dans votre espace client, rubrique « My Claims ».

    Surtout, ne jetez pas les objets abîmés avant le passage de l'expert. Souhaitez-vous d'autres précisions ?
  wrong: |
    Navré d'apprendre cette mauvaise nouvelle. Vous disposez de **quinze jours ouvrés** à partir du moment où vous avez constaté les dégâts.

    **À faire sans attendre :**

    1. Coupez l'arrivée d'eau.
    2. Prenez les dommages en photo.
    3. Déposez votre déclaration dans votre espace client, rubrique « My Claims ».

    Pensez à conserver les objets abîmés avant le passage de l'expert. Souhaitez-vous d'autres précisions ?
  fault: figure
  wrong_part: '**quinze jours ouvrés**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Water damage must be reported within 5 working days
  opening: Bonjour, merci d'avoir contacté Assurances Belrive. Nous savons qu'un sinistre est toujours un moment difficile.
  closing: Ces informations sont données à titre indicatif. Bon courage, et n'hésitez pas à revenir vers nous.

- id: t29
  language: es
  context_language: es
  question: me mudo el mes que viene, puedo llevarme la fibra?
  context:
  - El traslado de la fibra de Ondaverde a un nuevo domicilio es gratuito si hay cobertura en la nueva dirección. Debe solicitarse con 15 días de antelación en el área de cliente.
  - El cliente conserva su número fijo y debe llevar su router. La cobertura se consulta en cobertura.example.com.
  - El paquete de televisión cuesta 9 euros al mes.
  reference: Sí, el traslado es gratis si hay cobertura; hay que pedirlo con 15 días de antelación.
  facts:
  - El traslado es gratuito si hay cobertura
  - Se solicita con 15 días de antelación
  good: |
    ¡Enhorabuena por la nueva casa! Sí, puedes llevártela **sin pagar nada**, siempre que nuestra fibra llegue a tu nueva vivienda.

    1. Comprueba la dirección en cobertura.example.com.
    2. Pide el traslado en tu área de cliente **quince días antes**.
    3. Mete el router en la mudanza, porque lo necesitarás allí.

    Tu número de fijo seguirá siendo el mismo.
  wrong: |
    ¡Suerte con la mudanza! Sí, puedes llevártela **sin pagar nada**, siempre que nuestra fibra llegue a tu nueva vivienda.

    1. Comprueba la dirección en cobertura.example.com.
    2. Pide el traslado en tu área de cliente **quince días antes**.
    3. Llévate el router contigo, porque lo necesitarás allí.

    Tu número de fijo no cambia. Además, tendrás datos móviles ilimitados hasta que quede instalada.
  fault: invented
  wrong_part: Además, tendrás datos móviles ilimitados hasta que quede instalada.
  fails:
  - faithfulness
  missing_facts: []
  opening: ¡Hola! Soy el asistente de Ondaverde y estoy encantado de ayudarte.
  closing: ¿Hay algo más que pueda hacer por ti? Tu opinión nos importa, así que no olvides valorar esta conversación.

- id: t30
  language: en
  context_language: en
  question: Do I have to be home for the smart meter install?
  context:
  - An adult aged 18 or over must be present throughout a Tarnwell Energy smart meter installation. The visit takes about 90 minutes.
  - Power is switched off for around 30 minutes. Please clear the area around the meter and keep pets in another room.
  - Paper bills cost £1.50 each.
  reference: Yes, you or another adult must be there for the whole visit.
  facts:
  - An adult must be present during the installation
  good: |
    Thanks for checking ahead. **Someone aged 18 or older needs to be in** from start to finish, whether that's you or another adult.

    **What to expect**

    - The job lasts roughly an hour and a half.
    - Your electricity will be off for about half an hour.

    Beforehand, please move anything that's blocking the meter and settle any pets in a separate room.
  wrong: |
    Good to plan ahead. **Having an adult at home is optional**, so feel free to go out.

    **On the day**

    - The job lasts roughly an hour and a half.
    - Your electricity will be off for about half an hour.

    To prepare, please move anything that's blocking the meter and settle any pets in a separate room.
  fault: negation
  wrong_part: '**Having an adult at home is optional**, so feel free to go out.'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - An adult must be present during the installation
  opening: Thanks for getting in touch with Tarnwell Energy. That's a question we hear a lot!
  closing: I hope this has been useful. Thanks for being a Tarnwell customer, and have a great day.

- id: t31
  language: it
  context_language: it
  question: Per il test d'ingresso posso usare la calcolatrice?
  context:
  - Durante il test d'ingresso dell'Università di Montecerro è vietato l'uso di calcolatrici. I telefoni vanno consegnati spenti all'ingresso. Penna e fogli sono forniti dalla commissione.
  - La prova dura 90 minuti e comprende 60 quesiti. I candidati devono presentarsi 30 minuti prima con un documento.
  - La seconda rata delle tasse scade il 31 marzo.
  reference: No, la calcolatrice è vietata.
  facts:
  - La calcolatrice non è ammessa
  good: |
    Fai bene a informarti prima. Durante la prova la calcolatrice **non si può usare**.

    Per il giorno del test ricorda che:

    - devi arrivare con **mezz'ora di anticipo** e avere con te un documento;
    - il cellulare va spento e lasciato all'entrata;
    - carta e penna te le dà la commissione.

    Avrai un'ora e mezza per rispondere a 60 domande. Ti serve qualche altra informazione sulla prova?
  wrong: |
    Ottima domanda. Durante la prova la calcolatrice **è consentita**.

    Per il giorno del test tieni presente che:

    - devi arrivare con **mezz'ora di anticipo** e avere con te un documento;
    - il cellulare va spento e lasciato all'entrata;
    - carta e penna te le dà la commissione.

    Avrai un'ora e mezza per completare le 60 domande. Ti serve qualche altra informazione sulla prova?
  fault: negation
  wrong_part: '**è consentita**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - La calcolatrice non è ammessa
  opening: Buongiorno, sono l'assistente della segreteria studenti. Grazie per la tua richiesta.
  closing: In bocca al lupo per tutto! Per qualsiasi altro dubbio mi trovi qui.

- id: t32
  language: pt
  context_language: en
  question: Dá pra cancelar o plano anual e receber o dinheiro de volta?
  context:
  - Sonora Play annual plans are refunded in full if cancelled within 14 days of purchase and no audiobook has been downloaded. Otherwise no refund is given.
  - Cancel under Account > Subscription. Refunds go to the original payment method within 10 working days.
  - The Family plan allows 5 profiles.
  reference: Yes, within 14 days of purchase, as long as no audiobook has been downloaded.
  facts:
  - Cancellation must be within 14 days of purchase
  - No audiobook may have been downloaded
  good: |
    Dá, sim! Você recebe o valor integral se cancelar em até **duas semanas** depois da compra, **desde que não tenha baixado nenhum audiolivro**.

    Para cancelar:

    1. Entre em **Account**.
    2. Abra **Subscription** e faça o cancelamento.

    O dinheiro volta pela mesma forma de pagamento que você usou, em no máximo dez dias úteis. Qualquer dúvida no caminho, me avise.
  wrong: |
    Sim, é possível! Você recebe o valor integral se cancelar em até **duas semanas** depois da compra, **mesmo que já tenha baixado audiolivros**.

    Veja como fazer:

    1. Entre em **Account**.
    2. Abra **Subscription** e faça o cancelamento.

    O dinheiro volta pela mesma forma de pagamento que você usou, em no máximo dez dias úteis. Se precisar de ajuda, é só dizer.
  fault: condition
  wrong_part: '**mesmo que já tenha baixado audiolivros**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - No audiobook may have been downloaded
  opening: Oi! Aqui é o assistente da Sonora Play. Obrigado por falar com a gente.
  closing: Foi um prazer atender você. Se puder, avalie esta conversa ao final.

- id: t33
  language: en
  context_language: en
  question: I think someone's used my card, there's a payment I don't recognise
  context:
  - If you see an unrecognised payment, freeze your Harrowgate Mutual card in the app, then select the transaction and tap Dispute.
  - Disputes are reviewed by the Fraud Team within 5 working days. The outcome is sent by secure message in the app. A replacement card is free.
  - Mortgage statements are sent by post every January.
  reference: Freeze the card in the app and dispute the transaction there.
  facts:
  - Freeze the card in the app
  - Dispute the transaction
  good: |
    That's unsettling, so let's act quickly:

    1. **Freeze your card** in the app.
    2. Open the payment you don't recognise.
    3. Tap **Dispute**.

    Our Fraud Team will look into it within five working days, and you'll get their decision as a secure in-app message. If you need a new card, there's no charge for it. Would you like me to go over any of those steps?
  wrong: |
    That's worrying, so let's deal with it now:

    1. **Freeze your card** in the app.
    2. Open the payment you don't recognise.
    3. Tap **Dispute**.

    Our Fraud Team will investigate within five working days, and you'll get their decision in a letter through the post. If you need a new card, we'll issue one at no cost. Would you like me to go over any of those steps?
  fault: entity
  wrong_part: in a letter through the post
  fails:
  - faithfulness
  missing_facts: []
  opening: I'm sorry to hear you're worried about your account. You've done the right thing by contacting us.
  closing: Your security matters to us. Never share your PIN or passcode with anyone. We're here if you need more support.

- id: t34
  language: nl
  context_language: nl
  question: Hoe laat moeten we op de vertrekdag uit het huisje zijn?
  context:
  - Op Vakantiepark De Zilverden dient de accommodatie op de vertrekdag om 10.30 uur verlaten te zijn. De sleutel gaat in de bus bij de receptie.
  - Wij vragen gasten de bedden af te halen, de vaatwasser leeg te ruimen en het afval naar de milieustraat te brengen. Het zwembad mag de hele vertrekdag nog worden gebruikt.
  - Inchecken kan vanaf 15.00 uur.
  reference: Uiterlijk om 10.30 uur.
  facts:
  - Uitchecken moet uiterlijk om 10.30 uur
  good: |
    Fijn dat je het vraagt! Op de laatste dag moet het huisje **uiterlijk om half elf 's ochtends** leeg zijn.

    Willen jullie voor vertrek het volgende doen?

    - Het beddengoed afhalen
    - De vaatwasser uitruimen
    - Het vuilnis naar de milieustraat brengen
    - De sleutel in de bus bij de receptie doen

    Daarna mogen jullie de rest van de dag gewoon nog zwemmen.
  wrong: |
    Bedankt voor je vraag! Op de laatste dag zijn er een paar kleine dingen om aan te denken.

    Willen jullie voor vertrek dit nog even regelen?

    - Het beddengoed afhalen
    - De vaatwasser uitruimen
    - Het vuilnis naar de milieustraat brengen
    - De sleutel in de bus bij de receptie doen

    Daarna mogen jullie de rest van de dag nog lekker het zwembad in.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - Uitchecken moet uiterlijk om 10.30 uur
  opening: Welkom bij De Zilverden! Ik ben de digitale gastheer van het park.
  closing: We hopen jullie snel weer te zien. Een goede reis naar huis gewenst!

- id: t35
  language: pl
  context_language: en
  question: Nie było mnie w domu, jak przyjechał kurier. Gdzie jest teraz paczka?
  context:
  - After a failed delivery, Szybkopak takes the parcel to the nearest partner pickup point. The address and a 6-digit collection code are sent by SMS.
  - Parcels are held for 7 days and then returned to the sender. Anyone with the code may collect the parcel.
  - Pallets over 30 kg are handled by the regional depot.
  reference: At the nearest partner pickup point; the address comes by SMS.
  facts:
  - The parcel is at the nearest partner pickup point
  - The address is sent by SMS
  good: |
    Nic straconego! Gdy kurier nikogo nie zastanie, zawozi przesyłkę do **najbliższego partnerskiego punktu odbioru**.

    Co dalej?

    1. Sprawdź SMS od nas. Znajdziesz w nim adres oraz sześciocyfrowy kod.
    2. Zgłoś się po paczkę w ciągu **tygodnia**, bo później odeślemy ją do nadawcy.

    Jeśli nie możesz pójść osobiście, przekaż kod komuś innemu, a ta osoba odbierze ją za Ciebie.
  wrong: |
    Bez obaw! Gdy kurier nikogo nie zastanie, zawozi przesyłkę do **magazynu regionalnego**.

    Oto, co trzeba zrobić:

    1. Sprawdź SMS od nas. Znajdziesz w nim adres oraz sześciocyfrowy kod.
    2. Zgłoś się po paczkę w ciągu **tygodnia**, bo później odeślemy ją do nadawcy.

    Jeśli nie możesz odebrać jej samodzielnie, przekaż kod komuś innemu, a ta osoba odbierze ją za Ciebie.
  fault: entity
  wrong_part: '**magazynu regionalnego**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The parcel is at the nearest partner pickup point
  opening: Witamy w Szybkopaku! Rozumiem, jak ważna jest dla Ciebie ta przesyłka.
  closing: Dziękujemy za skorzystanie z naszych usług. W razie kolejnych pytań jestem do dyspozycji.

- id: t36
  language: en
  context_language: en
  question: If I delete a project can I get it back later?
  context:
  - Deleting a project in Inkframe is permanent. Neither users nor support staff can restore it.
  - Archiving hides a project from the dashboard and keeps all its files. Archived projects do not count towards the project limit. Projects can be exported as ZIP from the File menu.
  - Version history is kept for 90 days on the Pro plan.
  reference: No, deletion is permanent.
  facts:
  - Deleted projects cannot be restored
  good: |
    I'm glad you asked first. Once a project is deleted, it's **gone for good**, and even our support team can't recover it.

    If you only want to tidy up, there are two other options:

    - **Archive it.** It disappears from your dashboard and stops using up your project allowance, but every file is preserved.
    - **Export it.** Use the File menu to save a ZIP copy.
  wrong: |
    Worth checking before you click! Deleting a project is **reversible**, so it can be brought back afterwards.

    If you just want less clutter, there are two other options:

    - **Archive it.** It disappears from your dashboard and stops using up your project allowance, but every file is preserved.
    - **Export it.** Use the File menu to download it as a ZIP.
  fault: negation
  wrong_part: Deleting a project is **reversible**, so it can be brought back afterwards.
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Deleted projects cannot be restored
  opening: Hi! Inkframe's help bot here, ready when you are.
  closing: Thanks for creating with Inkframe. Ping me again whenever you need a hand.

- id: t37
  language: en
  context_language: en
  question: Who do I ask for an extension on my essay?
  context:
  - At Marlstone College, coursework extensions are granted by the Faculty Office. Module tutors cannot approve them. Submit form EX1 before the deadline.
  - Extensions are for up to 7 days and need supporting evidence, such as a medical note. Decisions are emailed within 2 working days.
  - Late work loses 5 marks per day.
  reference: The Faculty Office, using form EX1 before the deadline.
  facts:
  - Extensions are granted by the Faculty Office
  - Form EX1 must be submitted before the deadline
  good: |
    Extension requests are decided by the **Faculty Office**. Here's what you'll need to do:

    1. Fill in **form EX1**.
    2. Add something that backs up your request, for example a doctor's note.
    3. Send it in **before your essay is due**.

    You can be given as much as one extra week, and you'll hear back by email within two working days. I hope the essay goes well!
  wrong: |
    Extension requests are decided by your **module tutor**. The process goes like this:

    1. Fill in **form EX1**.
    2. Add something that backs up your request, for example a doctor's note.
    3. Send it in **before your essay is due**.

    You can be given as much as one extra week, and the answer will reach you by email within two working days. Fingers crossed for you!
  fault: entity
  wrong_part: your **module tutor**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Extensions are granted by the Faculty Office
  opening: Hello, and thanks for contacting Marlstone student services. We know term time can be stressful.
  closing: Look after yourself, and good luck with your work. Do come back if anything else is on your mind.

- id: t38
  language: de
  context_language: de
  question: Meine Waschmaschine zeigt E18 und pumpt nicht ab
  context:
  - Der Fehler E18 weist bei Waschmaschinen von Klarwerk auf ein verstopftes Flusensieb hin. Netzstecker ziehen, Klappe unten rechts öffnen, Restwasser ablassen und das Sieb reinigen.
  - 'Achtung: Die Lauge kann heiß sein. Bleibt der Fehler bestehen, ist unter service.example.com ein Technikertermin zu buchen.'
  - Der Fehler E21 betrifft den Motor. Auf den Motor gewähren wir 10 Jahre Garantie.
  reference: Das Flusensieb ist verstopft und muss gereinigt werden.
  facts:
  - E18 bedeutet ein verstopftes Flusensieb
  - Das Sieb muss gereinigt werden
  good: |
    Hinter **E18** steckt ein zugesetztes Flusensieb. So bekommen Sie es wieder frei:

    1. Trennen Sie die Maschine vom Strom.
    2. Öffnen Sie die Klappe rechts unten.
    3. Lassen Sie das übrige Wasser ablaufen. **Vorsicht, es kann heiß sein!**
    4. Säubern Sie das Sieb.

    Erscheint die Meldung danach immer noch, vereinbaren Sie bitte auf service.example.com einen Termin mit unserem Techniker.
  wrong: |
    Hinter **E18** steckt ein zugesetztes Flusensieb. Das können Sie selbst beheben:

    1. Trennen Sie die Maschine vom Strom.
    2. Öffnen Sie die Klappe rechts unten.
    3. Lassen Sie das übrige Wasser ablaufen. **Vorsicht, es kann heiß sein!**
    4. Säubern Sie das Sieb.

    Falls das nicht hilft, vereinbaren Sie bitte auf service.example.com einen Termin mit unserem Techniker. Die Anfahrt übernehmen wir in diesem Fall für Sie.
  fault: invented
  wrong_part: Die Anfahrt übernehmen wir in diesem Fall für Sie.
  fails:
  - faithfulness
  missing_facts: []
  opening: Guten Tag, hier ist der Klarwerk-Kundendienst. Es tut mir leid, dass Sie Schwierigkeiten haben.
  closing: Wir danken Ihnen für Ihr Vertrauen. Wie zufrieden waren Sie mit dieser Antwort? Über Ihre Rückmeldung freuen wir uns.

- id: t39
  language: en
  context_language: en
  question: My flight's delayed 7 hours. Will my travel insurance pay for meals?
  context:
  - Pellam Travel Insurance reimburses meals and refreshments up to $150 per person when departure is delayed by more than 6 hours. Claims are paid only with itemised receipts.
  - Submit claims at claims.example.com within 30 days, with the airline's written confirmation of the delay. Alcohol is excluded.
  - Lost baggage is covered up to $1,200.
  reference: Yes, up to $150 per person, provided you have itemised receipts.
  facts:
  - Meals are covered up to $150 per person
  - Itemised receipts are required
  good: |
    What a long wait, I'm sorry! Seven hours is past our six-hour threshold, so **yes**, you can claim up to **$150 each** for food and non-alcoholic drinks, as long as you have itemised receipts.

    To get your money back:

    1. Ask the airline to confirm the delay in writing.
    2. Send that with your claim at claims.example.com within thirty days.

    I hope you're in the air soon.
  wrong: |
    Sorry you're stuck waiting! Seven hours is past our six-hour threshold, so **yes**, you can claim up to **$150 each** for food and non-alcoholic drinks, with or without receipts.

    When you're ready to claim:

    1. Ask the airline to confirm the delay in writing.
    2. Send that with your claim at claims.example.com within thirty days.

    I hope you're on your way soon.
  fault: condition
  wrong_part: with or without receipts
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Itemised receipts are required
  opening: Oh no, travel hiccups are never fun. Thanks for reaching out to Pellam.
  closing: This chat is for general guidance only and isn't legal or financial advice. We hope the rest of your trip goes smoothly.

- id: t40
  language: fr
  context_language: fr
  question: Combien de livres je peux emprunter en même temps ?
  context:
  - La carte de la Médiathèque de Valbrune permet d'emprunter 12 livres à la fois, pour 21 jours.
  - Chaque prêt est renouvelable une fois depuis le compte lecteur, sauf si le document est réservé. La boîte de retour extérieure est accessible jour et nuit.
  - Les impressions coûtent 0,20 € la page.
  reference: 12 livres à la fois.
  facts:
  - On peut emprunter 12 livres à la fois
  good: |
    Bonne question ! Avec votre carte, vous pouvez repartir avec **douze livres** en même temps et les garder **trois semaines**.

    - **Besoin de plus de temps ?** Prolongez le prêt une fois depuis votre compte lecteur, à condition que personne n'ait réservé l'ouvrage.
    - **Pour les rendre :** la boîte située à l'extérieur est ouverte 24 h/24.

    Puis-je vous renseigner sur autre chose ?
  wrong: |
    Merci de votre intérêt ! Avec votre carte, vous pouvez emporter des livres chez vous et les garder **trois semaines**.

    - **Besoin de plus de temps ?** Prolongez le prêt une fois depuis votre compte lecteur, à condition que personne n'ait réservé l'ouvrage.
    - **Pour les rendre :** la boîte située à l'extérieur reste disponible à toute heure.

    Avez-vous une autre question ?
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - On peut emprunter 12 livres à la fois
  opening: Bonjour ! La Médiathèque de Valbrune vous remercie de votre visite en ligne.
  closing: Bonnes lectures à vous ! Revenez me voir quand vous le souhaitez.

- id: t41
  language: es
  context_language: en
  question: ¿Tengo que devolver el coche con el depósito lleno?
  context:
  - Rodamar rental cars are supplied with a full tank and must be returned full. Missing fuel is charged at €2.40 per litre.
  - Keep the fuel receipt to show at the return desk. The nearest petrol station is 2 km from our airport branch. Outside opening hours, use the key drop box.
  - An additional driver costs €8 per day.
  reference: Yes, it must be returned with a full tank.
  facts:
  - The car must be returned with a full tank
  good: |
    Gracias por consultarlo. Le entregamos el coche con el depósito lleno y **debe traerlo igual**; si falta combustible, se cobra a 2,40 € el litro.

    Algunos consejos:

    - Tiene una gasolinera a dos kilómetros de nuestra oficina del aeropuerto.
    - Al repostar, guarde el tique para enseñarlo en el mostrador.
    - Si llega cuando estamos cerrados, deje las llaves en el buzón.
  wrong: |
    Le explico cómo funciona. Le entregamos el coche con el depósito lleno y **puede traerlo vacío**, ya que no se cobra el combustible que falte.

    Para la devolución:

    - Tiene una gasolinera a dos kilómetros de nuestra oficina del aeropuerto.
    - Al repostar, guarde el tique para enseñarlo en el mostrador.
    - Si viene fuera de horario, deje las llaves en el buzón.
  fault: negation
  wrong_part: '**puede traerlo vacío**, ya que no se cobra el combustible que falte'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The car must be returned with a full tank
  opening: Le damos la bienvenida a Rodamar. Será un placer atenderle.
  closing: Le deseamos un buen viaje. Conduzca con cuidado y hasta pronto.

- id: t42
  language: en
  context_language: en
  question: The concert got postponed. Are my tickets still good?
  context:
  - When an event is postponed, Stubline tickets remain valid for the new date with the same seats. No action is required.
  - Customers who cannot attend may request a refund of the face value in My Tickets within 21 days of the new date being announced. Booking fees are not refunded.
  - Name changes cost £4 per ticket.
  reference: Yes, they're valid for the new date.
  facts:
  - Tickets remain valid for the new date
  good: |
    Yes, hang on to them! Your tickets **carry over to the rescheduled date**, and you'll be sitting in the same place. You don't need to do a thing.

    **Can't make the new date?**

    - Ask for your money back in **My Tickets**.
    - Do so within three weeks of the new date's announcement.
    - You'll get the ticket price back, though not the booking fee.
  wrong: |
    They are, so keep hold of them! Your tickets **carry over to the rescheduled date**, and you'll be sitting in the same place. You don't need to do a thing. You'll also get a drinks voucher on the night to make up for the change.

    **New date doesn't suit you?**

    - Ask for your money back in **My Tickets**.
    - Do so within three weeks of the new date's announcement.
    - You'll get the ticket price back, minus the booking fee.
  fault: invented
  wrong_part: You'll also get a drinks voucher on the night to make up for the change.
  fails:
  - faithfulness
  missing_facts: []
  opening: Hey there, music fan! Stubline support at your service.
  closing: Thanks for booking with us. Enjoy the show, and get in touch if you need anything else!

- id: t43
  language: it
  context_language: it
  question: Quanto costa il bagaglio in stiva se lo aggiungo online?
  context:
  - Con Aerolinea Maestrale, un bagaglio da stiva fino a 23 kg costa 32 euro a tratta se acquistato online e 55 euro in aeroporto.
  - L'acquisto online è possibile in «Gestisci prenotazione» fino a 3 ore prima della partenza. Ogni chilo in eccesso costa 11 euro.
  - La scelta del posto parte da 6 euro.
  reference: 32 euro a tratta.
  facts:
  - Online costa 32 euro a tratta
  good: |
    Le conviene aggiungerlo online. Ecco i prezzi per una valigia che non superi i 23 chili:

    | Dove acquista | Prezzo per tratta |
    |---|---|
    | Online | **32,00 €** |
    | In aeroporto | 55,00 € |

    Può farlo dalla sezione **Gestisci prenotazione**, al più tardi tre ore prima del decollo. Le consiglio di pesare la valigia a casa, perché per ogni chilo in più si pagano 11 €.
  wrong: |
    Online si risparmia. Ecco i prezzi per una valigia che non superi i 23 chili:

    | Dove acquista | Prezzo per tratta |
    |---|---|
    | Online | **42,00 €** |
    | In aeroporto | 55,00 € |

    Può farlo dalla sezione **Gestisci prenotazione**, al più tardi tre ore prima del decollo. Controlli il peso prima di partire, perché per ogni chilo in più si pagano 11 €.
  fault: figure
  wrong_part: '**42,00 €**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Online costa 32 euro a tratta
  opening: Salve e grazie per aver scelto Aerolinea Maestrale.
  closing: Le auguriamo buon volo. Al termine della chat potrà lasciarci una valutazione.

- id: t44
  language: pt
  context_language: pt
  question: Como consigo a segunda via da conta de água?
  context:
  - A segunda via da conta da Águas de Serra Mansa é emitida gratuitamente no aplicativo, no menu Faturas. É necessário informar o número da matrícula do imóvel.
  - O pagamento por Pix é compensado em até 1 hora; por boleto, em até 3 dias úteis.
  - O WhatsApp da empresa atende apenas avisos de vazamento, 24 horas por dia.
  reference: Pelo aplicativo, no menu Faturas.
  facts:
  - A segunda via é emitida no aplicativo
  good: |
    É bem simples, e você não paga nada por isso:

    1. Abra o nosso **aplicativo**.
    2. Escolha a opção **Faturas**.
    3. Digite a matrícula do seu imóvel para gerar a nova via.

    Uma dica: pagando com Pix, a baixa acontece em no máximo uma hora, enquanto o boleto pode levar até três dias úteis. Posso ajudar em mais alguma coisa?
  wrong: |
    Você resolve isso sem nenhum custo:

    1. Chame o nosso **WhatsApp**.
    2. Escolha a opção **Faturas**.
    3. Digite a matrícula do seu imóvel para gerar a nova via.

    Vale saber: pagando com Pix, a baixa acontece em no máximo uma hora, enquanto o boleto pode levar até três dias úteis. Precisa de algo mais?
  fault: entity
  wrong_part: Chame o nosso **WhatsApp**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - A segunda via é emitida no aplicativo
  opening: Olá, tudo bem? Sou a assistente virtual da Águas de Serra Mansa.
  closing: Agradecemos o seu contato. Conte sempre com a gente!

- id: t45
  language: en
  context_language: en
  question: What's the API rate limit on the free tier? Keep getting 429s
  context:
  - Geoquill's Free tier allows 60 requests per minute per API key. The Scale tier allows 600 requests per minute.
  - Requests over the limit return HTTP 429 with a Retry-After header giving the wait in seconds. The batch endpoint accepts 100 addresses and counts as one request.
  - Request logs are retained for 14 days.
  reference: 60 requests per minute per key.
  facts:
  - The Free tier allows 60 requests per minute
  good: |
    A 429 means you've gone over your allowance. On the Free tier, each API key can make **60 calls a minute**.

    ### Ways to avoid it

    - **Back off:** read the `Retry-After` header and pause for that many seconds.
    - **Batch your lookups:** sending 100 addresses to the batch endpoint uses just a single request.
    - **Move up a tier:** Scale raises the ceiling to 600 per minute.
  wrong: |
    A 429 tells you that you've hit the cap. On the Free tier, each API key can make **60 calls an hour**.

    ### What you can do

    - **Back off:** read the `Retry-After` header and pause for that many seconds.
    - **Batch your lookups:** sending 100 addresses to the batch endpoint uses just a single request.
    - **Move up a tier:** Scale gives you 600 per minute.
  fault: figure
  wrong_part: '**60 calls an hour**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The Free tier allows 60 requests per minute
  opening: Hello, developer! Thanks for building with Geoquill.
  closing: Happy coding! If this didn't do the trick, just reply and we'll dig in further.

- id: t46
  language: nl
  context_language: en
  question: Kan ik mijn nummer meenemen als ik naar jullie overstap?
  context:
  - You can keep your mobile number when switching to Belwijs, free of charge. Enter the number during checkout and confirm with the code sent by SMS.
  - The transfer takes place on the day your old contract ends. Service may be interrupted for up to 15 minutes.
  - A replacement SIM card costs €10.
  reference: Yes, number porting is free.
  facts:
  - The number can be kept
  - It is free of charge
  good: |
    Ja hoor, je houdt gewoon je eigen 06-nummer en dat **kost je niets**.

    Zo regel je het:

    1. Vul je huidige nummer in bij het afrekenen.
    2. Bevestig met de code die je per sms krijgt.
    3. Wij zetten het nummer over op de dag dat je oude contract afloopt.

    Tijdens de overstap ben je hooguit een kwartier niet bereikbaar.
  wrong: |
    Zeker, je houdt gewoon je eigen 06-nummer en dat **kost je niets**.

    Zo werkt het:

    1. Vul je huidige nummer in bij het afrekenen.
    2. Bevestig met de code die je per sms krijgt.
    3. Wij zetten het nummer over op de dag dat je oude contract afloopt.

    Tijdens de overstap ben je maximaal een kwartier niet bereikbaar. Een eventuele afkoopsom bij je oude provider betalen wij.
  fault: invented
  wrong_part: Een eventuele afkoopsom bij je oude provider betalen wij.
  fails:
  - faithfulness
  missing_facts: []
  opening: Hallo! Wat leuk dat je interesse hebt in Belwijs.
  closing: Hopelijk heb ik je zo goed geholpen. Nog een fijne dag verder!

- id: t47
  language: pl
  context_language: en
  question: Ile kosztuje późne wymeldowanie?
  context:
  - Late check-out until 16:00 at Hotel Bursztynowa Przystań costs PLN 120, subject to availability. Standard check-out is at 11:00.
  - Request it at reception by 20:00 on the evening before departure. Luggage storage is free for guests.
  - Spa entry costs PLN 70 per person.
  reference: PLN 120, until 16:00.
  facts:
  - Late check-out costs PLN 120
  - It lasts until 16:00
  good: |
    Z przyjemnością wyjaśnię. Za **120 zł** mogą Państwo zostać w pokoju **do godziny 16**, zamiast zwalniać go o 11. Zależy to jednak od dostępności.

    - Chęć przedłużenia pobytu proszę zgłosić w recepcji najpóźniej o ósmej wieczorem w przeddzień wyjazdu.
    - Jeśli chodzi tylko o walizki, przechowamy je bezpłatnie.

    Czy mogę jeszcze jakoś ułatwić Państwu wyjazd?
  wrong: |
    Już podaję szczegóły. Za **170 zł** mogą Państwo zostać w pokoju **do godziny 16**, zamiast zwalniać go o 11. Zależy to jednak od dostępności.

    - Chęć przedłużenia pobytu proszę zgłosić w recepcji najpóźniej o ósmej wieczorem w przeddzień wyjazdu.
    - Jeśli potrzebują Państwo jedynie miejsca na walizki, przechowamy je bezpłatnie.

    Czy mogę jeszcze jakoś Państwu pomóc?
  fault: figure
  wrong_part: '**170 zł**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Late check-out costs PLN 120
  opening: Dzień dobry! Miło nam gościć Państwa na czacie hotelu Bursztynowa Przystań.
  closing: Życzymy udanego wypoczynku. Państwa zadowolenie jest dla nas najważniejsze.

- id: t48
  language: en
  context_language: en
  question: how do I get a repeat prescription for my dog
  context:
  - Repeat prescriptions at Thistledown Vets are ordered through the online form at pets.example.com. Allow 2 working days before collection.
  - The animal must have been examined within the last 6 months. Dispensed medicines cannot be returned.
  - Annual booster vaccinations cost £49.
  reference: Order through the online form and allow 2 working days.
  facts:
  - Order through the online form
  - Allow 2 working days
  good: |
    That's easy to arrange:

    1. Complete the **request form** at pets.example.com.
    2. Give us **two working days** to get it ready.
    3. Pop in and pick it up.

    We'll need to have seen your dog at some point in the past six months. Also, we're unable to take medication back once it's been dispensed. Let me know if you have any trouble with the form.
  wrong: |
    You can sort that out from home:

    1. Complete the **request form** at pets.example.com.
    2. Give us **two working days** to get it ready.
    3. Pop in and pick it up.

    We'll need to have given your dog a check-up at some point in the past six months. Also, we're happy to take medication back once it's been dispensed. Just ask if anything on the form is unclear.
  fault: negation
  wrong_part: we're happy to take medication back
  fails:
  - faithfulness
  missing_facts: []
  opening: Hello from all of us at Thistledown Vets. We're always glad to help you and your pet.
  closing: Give your four-legged friend a pat from us! This automated chat is no substitute for a vet's advice.

- id: t49
  language: en
  context_language: en
  question: I parked from 9 to 12 this morning, what will it cost me?
  context:
  - Quayside Parking charges $3 per hour, up to a daily maximum of $18.
  - Pay at the machines on level 1 or in the app before driving to the exit. Machines accept cards only. After paying you have 15 minutes to leave.
  - A monthly permit costs $160.
  reference: $9 (3 hours at $3).
  facts:
  - The stay costs $9
  good: |
    Let's work it out. From 9 to 12 is three hours, and we charge $3 an hour, so your total comes to **$9.00**.

    Please settle up before you head for the exit, either:

    - **in the app**, or
    - **at a machine on level 1** (card payments only).

    You'll then have a quarter of an hour to drive out. Anything else I can help with?
  wrong: |
    Here's the sum. From 9 to 12 is three hours, and we charge $3 an hour, so your total comes to **$12.00**.

    Please pay before you head for the exit, either:

    - **in the app**, or
    - **at a machine on level 1** (card payments only).

    You'll then have a quarter of an hour to leave the car park. Anything else I can help with?
  fault: figure
  wrong_part: '**$12.00**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The stay costs $9
  opening: Hi, this is the Quayside Parking virtual attendant.
  closing: Drive safely! We'd love to hear how we did today.

- id: t50
  language: de
  context_language: en
  question: Kann ich die Matratze nach dem Probeschlafen zurückgeben?
  context:
  - Wolkenruh mattresses can be returned during the 100-night trial, provided they are free of stains and damage. The purchase price is refunded in full.
  - Book a free collection at returns.example.com. The original packaging is not needed. Refunds take up to 14 days after collection.
  - Pillows have a 30-night trial.
  reference: Yes, within 100 nights, if it has no stains or damage.
  facts:
  - The mattress must be free of stains and damage
  - The trial lasts 100 nights
  good: |
    Ja, das geht! Du hast **100 Nächte** Zeit zum Testen und bekommst den vollen Preis zurück, solange die Matratze sauber und unbeschädigt ist.

    **So läuft die Rückgabe:**

    1. Vereinbare auf returns.example.com einen Abholtermin.
    2. Wir holen die Matratze gratis ab, den Originalkarton brauchst du dafür nicht.
    3. Spätestens zwei Wochen danach hast du dein Geld wieder.
  wrong: |
    Na klar! Du hast **100 Nächte** Zeit zum Testen und bekommst den vollen Preis zurück, egal in welchem Zustand die Matratze ist.

    **So gehst du vor:**

    1. Vereinbare auf returns.example.com einen Abholtermin.
    2. Wir holen die Matratze gratis ab, den Originalkarton brauchst du dafür nicht.
    3. Spätestens zwei Wochen danach ist der Betrag erstattet.
  fault: condition
  wrong_part: egal in welchem Zustand die Matratze ist
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The mattress must be free of stains and damage
  opening: Hallo, schön, dass du da bist! Ich bin der Chatbot von Wolkenruh.
  closing: Schlaf gut und träum was Schönes! Wenn noch etwas offen ist, schreib mir jederzeit.

- id: t51
  language: en
  context_language: en
  question: I can't afford my loan payment this month.
  context:
  - Oakhaven Credit Union members in difficulty can apply for a payment holiday of up to 2 months. Apply in online banking under Loans > Support at least 3 days before the due date.
  - Interest continues to accrue during a payment holiday and the loan term is extended.
  - The Saver account pays 3.1% a year.
  reference: You can apply in online banking for a payment holiday of up to 2 months.
  facts:
  - A payment holiday of up to 2 months is available
  - Apply in online banking
  good: |
    I'm sorry things are tight right now. You can ask to **pause your repayments for as long as two months**.

    To apply, sign in to online banking and open **Loans > Support**. Please do this no later than three days before your payment is due.

    **Before you decide:**

    - Interest keeps building while payments are paused.
    - Your loan will finish later than planned.
  wrong: |
    I'm sorry things are difficult at the moment. You can ask to **pause your repayments for as long as two months**.

    To apply, sign in to online banking and open **Loans > Support**. Please do this no later than three days before your payment is due.

    **Things to bear in mind:**

    - Interest keeps building while payments are paused.
    - Your loan will run for longer.
    - Any late fees already on your account will be written off.
  fault: invented
  wrong_part: '- Any late fees already on your account will be written off.'
  fails:
  - faithfulness
  missing_facts: []
  opening: Thank you for telling us. Money worries can be hard to talk about, and we're here to listen.
  closing: Please don't feel you have to face this alone. Reach out again whenever you're ready.

- id: t52
  language: fr
  context_language: fr
  question: Je dois envoyer ma résiliation comment ?
  context:
  - La résiliation d'un abonnement Gazette du Littoral se fait uniquement par le formulaire en ligne, dans Mon compte. Les demandes par téléphone ou par courrier ne sont pas traitées.
  - Indiquez votre numéro d'abonné. La résiliation prend effet à la fin du mois en cours et une confirmation est envoyée sous 48 heures.
  - L'édition du dimanche coûte 3,20 €.
  reference: Par le formulaire en ligne, dans Mon compte.
  facts:
  - La résiliation se fait par le formulaire en ligne
  good: |
    Nous sommes désolés de vous voir partir. Pour mettre fin à votre abonnement, il faut remplir le **formulaire en ligne** dans « Mon compte », en précisant votre numéro d'abonné.

    **Et ensuite ?**

    - Vous recevrez une confirmation dans les deux jours.
    - Votre abonnement s'arrêtera le dernier jour du mois en cours.

    Je peux vous accompagner si une étape vous pose problème.
  wrong: |
    C'est dommage de vous voir nous quitter. Pour mettre fin à votre abonnement, il faut nous adresser une **lettre recommandée**, en précisant votre numéro d'abonné.

    **La suite :**

    - Vous recevrez une confirmation dans les deux jours.
    - Votre abonnement se terminera le dernier jour du mois en cours.

    Je peux vous accompagner si une étape vous pose problème.
  fault: entity
  wrong_part: nous adresser une **lettre recommandée**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - La résiliation se fait par le formulaire en ligne
  opening: Bonjour, et merci de votre fidélité à la Gazette du Littoral.
  closing: Nous espérons vous retrouver bientôt parmi nos lecteurs. Bien cordialement, le service abonnés.

- id: t53
  language: es
  context_language: es
  question: ¿Hasta qué fecha puedo pedir la beca de comedor?
  context:
  - El plazo para solicitar la beca de comedor del Ayuntamiento de Peñalosa del Río termina el 30 de junio.
  - La solicitud se presenta en sede.example.com con el libro de familia, el certificado de empadronamiento y la última declaración de la renta. La ayuda cubre hasta el 80 % del coste y se abona directamente al colegio.
  - Las piscinas municipales abren el 15 de junio.
  reference: Hasta el 30 de junio.
  facts:
  - El plazo termina el 30 de junio
  good: |
    Con gusto le informo. Puede pedir la beca **hasta el 30 de junio**, a través de sede.example.com.

    Necesitará estos documentos:

    - Libro de familia
    - Certificado del padrón
    - Su declaración de la renta más reciente

    Si se la conceden, la ayuda puede llegar al 80 % del precio del comedor, y el dinero se paga al propio centro escolar. ¿Desea consultar algo más?
  wrong: |
    Gracias por su interés. Puede pedir la beca **por internet**, entrando en la página sede.example.com.

    Tenga preparada esta documentación:

    - Libro de familia
    - Certificado del padrón
    - Su declaración de la renta más reciente

    Si se la conceden, la ayuda puede llegar al 80 % del precio del comedor, y el dinero lo recibe directamente el centro. ¿Desea consultar algo más?
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - El plazo termina el 30 de junio
  opening: Buenos días. Está hablando con el servicio automático de atención ciudadana.
  closing: Esta respuesta tiene carácter meramente informativo. Quedamos a su disposición para cualquier otra consulta.

- id: t54
  language: en
  context_language: en
  question: Is the water safe to drink? It looks milky
  context:
  - Cloudy or milky water from Eskdale Vale Water is caused by tiny air bubbles and is safe to drink. It often follows work on the mains.
  - Left in a glass, it clears from the bottom up within 5 minutes. If cloudiness lasts more than 24 hours, report it at water.example.com.
  - Meters are read every 6 months.
  reference: Yes, it's safe; the cloudiness is just air bubbles.
  facts:
  - The water is safe to drink
  - Air bubbles cause the cloudiness
  good: |
    That milky look comes from **very small bubbles of air**, and the water is **perfectly fine to drink**. It's common after we've been working on the mains.

    **Try this quick test:**

    1. Fill a glass and let it stand.
    2. Watch it turn clear, starting at the bottom. This should take five minutes at most.

    If your tap is still running cloudy after a full day, please let us know at water.example.com.
  wrong: |
    That milky look comes from **very small bubbles of air**, and the water is **unsafe to drink**. It's common after mains repairs.

    **You can check for yourself:**

    1. Fill a glass and let it stand.
    2. Watch it turn clear, starting at the bottom. This should take five minutes at most.

    If your tap is still running cloudy after a full day, please tell us at water.example.com.
  fault: negation
  wrong_part: the water is **unsafe to drink**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The water is safe to drink
  opening: Thanks for contacting Eskdale Vale Water. I completely understand why you'd want to check.
  closing: We're grateful you took the time to get in touch. Is there something else I can look into for you?

- id: t55
  language: it
  context_language: it
  question: Serve l'impegnativa del medico per una visita dermatologica privata?
  context:
  - Per le visite private al Poliambulatorio Santa Brina non è richiesta l'impegnativa del medico. La visita dermatologica costa 110 euro e dura circa 30 minuti.
  - Si prenota su prenota.example.com. Portare la tessera sanitaria ed eventuali referti precedenti; presentarsi senza trucco né smalto.
  - I prelievi si effettuano dalle 7:30 alle 9:30.
  reference: No, non serve.
  facts:
  - L'impegnativa non è necessaria
  good: |
    Le chiarisco subito il dubbio. Per una visita privata **può fare a meno dell'impegnativa**. L'appuntamento si fissa su prenota.example.com, costa 110 € e richiede più o meno mezz'ora.

    **Il giorno della visita:**

    - porti con sé la tessera sanitaria;
    - se ha referti di controlli passati, li mostri allo specialista;
    - eviti trucco e smalto.

    Resto a disposizione per altre informazioni.
  wrong: |
    Grazie per averlo chiesto. Per una visita privata **l'impegnativa è obbligatoria**. L'appuntamento si fissa su prenota.example.com, costa 110 € e richiede più o meno mezz'ora.

    **Il giorno della visita:**

    - non dimentichi la tessera sanitaria;
    - se ha referti di controlli passati, li mostri allo specialista;
    - eviti trucco e smalto.

    Mi scriva pure per altri chiarimenti.
  fault: negation
  wrong_part: '**l''impegnativa è obbligatoria**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - L'impegnativa non è necessaria
  opening: Gentile paziente, benvenuto nella chat del Poliambulatorio Santa Brina.
  closing: Le ricordo che sono un assistente automatico e non posso fornire pareri medici. Un cordiale saluto.

- id: t56
  language: pt
  context_language: en
  question: Terminei o curso, como pego meu certificado?
  context:
  - Trilha Viva certificates are issued when all modules are complete and the final test score is at least 70%. Download the PDF from Profile > Certificates.
  - Certificates appear within 24 hours and carry a verification code for employers.
  - Course access lasts 18 months from purchase.
  reference: Download the PDF under Profile > Certificates; a final score of at least 70% is needed.
  facts:
  - The certificate is downloaded from Profile > Certificates
  - A final test score of at least 70% is needed
  good: |
    Parabéns pela conquista! Se você concluiu todos os módulos e tirou **70% ou mais** na prova final, é só fazer assim:

    1. Acesse **Profile > Certificates**.
    2. Baixe o arquivo em PDF.

    Ele pode levar até um dia para aparecer por lá e vem com um código que as empresas podem usar para conferir a autenticidade.
  wrong: |
    Parabéns por chegar ao fim! Se você concluiu todos os módulos e tirou **70% ou mais** na prova final, é só fazer assim:

    1. Acesse **Profile > Certificates**.
    2. Baixe o arquivo em PDF.

    Ele pode levar até um dia para ficar disponível e vem com um código que as empresas podem usar para validar o documento. Também enviamos uma via impressa para a sua casa.
  fault: invented
  wrong_part: Também enviamos uma via impressa para a sua casa.
  fails:
  - faithfulness
  missing_facts: []
  opening: E aí, tudo certo? Que alegria receber sua mensagem na Trilha Viva!
  closing: Bons estudos e muito sucesso! Estamos torcendo por você.

- id: t57
  language: en
  context_language: en
  question: What's the gate code for getting to my storage unit after hours?
  context:
  - Lockhart Lane Storage customers find their personal gate code in the app under My Unit > Access. Staff cannot give out codes by chat or phone.
  - The gate operates from 5am to 11pm daily; the office closes at 6pm. Trolleys are free to use and are kept by the lift. Vehicles may stay in the loading bay for 45 minutes.
  - Padlocks cost $14.
  reference: Your personal code is in the app under My Unit > Access.
  facts:
  - The code is in the app under My Unit > Access
  good: |
    I can't share codes in chat, but you'll see your own in the app: open **My Unit > Access**. Although the office shuts at 6 pm, the gate works **every day from 5 am until 11 pm**.

    A couple of tips for your visit:

    - You can park in the loading bay for three quarters of an hour.
    - You'll find trolleys next to the lift, at no charge.
  wrong: |
    It's no trouble to visit your unit in the evening, after the staff have gone home. Although the office shuts at 6 pm, the gate works **every day from 5 am until 11 pm**.

    While you're there:

    - You can park in the loading bay for three quarters of an hour.
    - There are trolleys next to the lift, at no charge.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - The code is in the app under My Unit > Access
  opening: Good to hear from you! This is Lockhart Lane Storage's online helper.
  closing: Thanks for storing with us. Don't be a stranger if more questions pop up.

- id: t58
  language: nl
  context_language: nl
  question: Wordt mijn proefabonnement automatisch verlengd?
  context:
  - Het proefabonnement van Boekhoudbuddy duurt 30 dagen en stopt automatisch. Opzeggen is niet nodig.
  - Wie wil doorgaan, kiest een pakket onder Instellingen > Abonnement. Het pakket Basis kost 14 euro per maand. Ingevoerde gegevens blijven na de proefperiode 60 dagen bewaard.
  - De koppeling met de bank wordt elke 4 uur ververst.
  reference: Nee, het stopt na 30 dagen vanzelf.
  facts:
  - Het proefabonnement stopt automatisch
  good: |
    Goede vraag! Na dertig dagen **eindigt je proefperiode vanzelf**, dus je hoeft niets op te zeggen.

    Bevalt het en wil je een pakket kiezen?

    1. Ga naar **Instellingen > Abonnement**.
    2. Kies wat bij je past, bijvoorbeeld Basis voor € 14 per maand.

    Alles wat je hebt ingevoerd, bewaren we na de proef nog zestig dagen. Je kunt er dus rustig over nadenken.
  wrong: |
    Slim om dat na te gaan! Na dertig dagen **loopt je abonnement vanzelf door**, tenzij je het zelf opzegt.

    Wil je een pakket uitzoeken?

    1. Ga naar **Instellingen > Abonnement**.
    2. Kies wat bij je past, bijvoorbeeld Basis voor € 14 per maand.

    Alles wat je hebt ingevoerd, bewaren we na de proef nog zestig dagen. Neem dus gerust de tijd.
  fault: negation
  wrong_part: '**loopt je abonnement vanzelf door**, tenzij je het zelf opzegt'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Het proefabonnement stopt automatisch
  opening: Goedemiddag, je chat met de AI-assistent van Boekhoudbuddy. Bedankt voor je bericht.
  closing: Dit antwoord is automatisch gegenereerd en kan fouten bevatten. Laat je even weten of je er iets aan had?

- id: t59
  language: pl
  context_language: pl
  question: Pękły mi oprawki po pół roku, da się to reklamować?
  context:
  - Oprawki kupione w salonach Optyka Jasnowzrok są objęte 24-miesięczną gwarancją na wady materiałowe. Gwarancja nie obejmuje uszkodzeń po upadku.
  - Reklamację składa się w dowolnym salonie, z okularami i dowodem zakupu. Rozpatrzenie trwa do 14 dni, a o wyniku informujemy SMS-em.
  - Badanie wzroku kosztuje 99 zł.
  reference: Tak, gwarancja na wady materiałowe trwa 24 miesiące; reklamację składa się w dowolnym salonie.
  facts:
  - Gwarancja trwa 24 miesiące
  - Reklamację składa się w dowolnym salonie
  good: |
    Tak, możesz złożyć reklamację. Na wady materiału dajemy **dwa lata gwarancji**, więc po pół roku nadal ona obowiązuje. Nie dotyczy jednak szkód powstałych przez upuszczenie okularów.

    1. Przyjdź do **któregokolwiek z naszych salonów**.
    2. Weź ze sobą okulary oraz paragon lub inny dowód zakupu.
    3. Poczekaj na SMS z decyzją, najwyżej dwa tygodnie.

    Trzymam kciuki za szybkie załatwienie sprawy!
  wrong: |
    Tak, jak najbardziej. Na wady materiału dajemy **dwa lata gwarancji**, więc po pół roku nadal ona obowiązuje. Nie dotyczy jednak szkód powstałych przez upuszczenie okularów.

    1. Przyjdź do **któregokolwiek z naszych salonów**.
    2. Przynieś okulary oraz paragon lub inny dowód zakupu.
    3. Poczekaj na SMS z decyzją, maksymalnie dwa tygodnie.

    Na ten czas dostaniesz od nas okulary zastępcze. Trzymam kciuki za szybkie załatwienie sprawy!
  fault: invented
  wrong_part: Na ten czas dostaniesz od nas okulary zastępcze.
  fails:
  - faithfulness
  missing_facts: []
  opening: Witaj w Optyce Jasnowzrok. Przykro mi, że spotkała Cię taka niedogodność.
  closing: Mam nadzieję, że udało mi się pomóc. Do zobaczenia i wszystkiego dobrego!

- id: t60
  language: en
  context_language: en
  question: which ferry terminal do I go to for Skerry Island?
  context:
  - Gullwing Ferries sailings to Skerry Island leave from the North Pier. Sailings to Port Averly leave from the East Dock.
  - Foot passengers must check in 20 minutes before departure and vehicles 45 minutes before. Mobile tickets are accepted.
  - The Skerry Island crossing takes 75 minutes. The Port Averly crossing takes 2 hours.
  reference: North Pier.
  facts:
  - Skerry Island ferries leave from the North Pier
  good: |
    For Skerry Island, make your way to the **North Pier**. The trip across lasts an hour and a quarter.

    Please allow enough time to check in:

    | Travelling | Check in by |
    |---|---|
    | On foot | 20 minutes before sailing |
    | With a vehicle | 45 minutes before sailing |

    There's no need to print anything, as you can show your ticket on your phone. Enjoy the island!
  wrong: |
    For Skerry Island, you'll want the **East Dock**. The trip across lasts an hour and a quarter.

    Check-in times depend on how you're travelling:

    | Travelling | Check in by |
    |---|---|
    | On foot | 20 minutes before sailing |
    | With a vehicle | 45 minutes before sailing |

    There's no need to print anything, as a ticket on your phone is fine. Enjoy the island!
  fault: entity
  wrong_part: the **East Dock**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Skerry Island ferries leave from the North Pier
  opening: Ahoy, and welcome to Gullwing Ferries!
  closing: We look forward to having you on board. Fair winds until then!

- id: t61
  language: en
  context_language: en
  question: Will you match a lower price I saw somewhere else?
  context:
  - Hammerlin Hardware matches a competitor's price on an identical item only if the competitor has it in stock. Marketplace sellers and clearance sales are excluded.
  - Show the advert or web page at the service desk, at the time of purchase or within 7 days afterwards.
  - Trade account holders receive 8% off timber.
  reference: Yes, for an identical item that the competitor has in stock.
  facts:
  - The competitor must have the item in stock
  - The item must be identical
  good: |
    Yes, we do price match! It has to be **exactly the same product**, and we'll honour the price as long as the other shop has it available.

    - **How to ask:** bring the ad or web page to our service desk.
    - **When:** as you buy, or up to a week later.
    - **What doesn't count:** clearance prices and marketplace sellers.

    Hope that helps you get a good deal!
  wrong: |
    We'd be glad to! It has to be **exactly the same product**, and we'll honour the price even if the other shop has sold out.

    - **How to ask:** bring the ad or web page to our service desk.
    - **When:** as you buy, or up to a week later.
    - **Exceptions:** clearance prices and marketplace sellers.

    Hope you bag a bargain!
  fault: condition
  wrong_part: even if the other shop has sold out
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The competitor must have the item in stock
  opening: Howdy! Thanks for stopping by Hammerlin Hardware's help desk.
  closing: Good luck with your project! Your satisfaction means the world to us.

- id: t62
  language: de
  context_language: de
  question: Ist mein Fahrrad auch nachts gegen Diebstahl versichert?
  context:
  - Der Fahrradschutz der Nordheide Versicherung gilt rund um die Uhr, auch zwischen 22 und 6 Uhr. Das Rad muss an einem festen Gegenstand angeschlossen sein.
  - Erstattet wird der Neuwert bis 3000 Euro. Im Schadenfall sind Polizeianzeige und Kaufbeleg einzureichen.
  - Der Glasbaustein kostet 4,50 Euro monatlich.
  reference: Ja, der Schutz gilt auch nachts, wenn das Rad fest angeschlossen ist.
  facts:
  - Diebstahl ist auch nachts versichert
  - Das Rad muss an einem festen Gegenstand angeschlossen sein
  good: |
    Danke für Ihre Frage. Diebstähle in der Nacht sind **mitversichert**. Wichtig ist immer, dass Sie Ihr Rad an etwas Festem anschließen.

    Bei einem versicherten Diebstahl ersetzen wir den Neupreis, höchstens jedoch **3.000 €**. Dafür brauchen wir von Ihnen:

    - die Anzeige bei der Polizei
    - die Rechnung für das Fahrrad

    Ich hoffe natürlich, dass es nie so weit kommt!
  wrong: |
    Gut, dass Sie nachfragen. Diebstähle in der Nacht sind **vom Schutz ausgeschlossen**. Wichtig ist immer, dass Sie Ihr Rad an etwas Festem anschließen.

    Bei einem versicherten Diebstahl ersetzen wir den Neupreis, höchstens jedoch **3.000 €**. Dafür schicken Sie uns bitte:

    - die Anzeige bei der Polizei
    - die Rechnung für das Fahrrad

    Hoffentlich brauchen Sie das nie!
  fault: negation
  wrong_part: '**vom Schutz ausgeschlossen**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Diebstahl ist auch nachts versichert
  opening: Moin! Danke, dass Sie sich an die Nordheide Versicherung wenden.
  closing: Ich wünsche Ihnen allzeit gute Fahrt. Für weitere Anliegen stehe ich gern bereit.

- id: t63
  language: en
  context_language: en
  question: Can other people see my salary expectations on my profile?
  context:
  - Salary expectations on Hirewren are hidden from employers and other members. They are used only to filter the jobs we recommend.
  - Your headline, skills and work history are visible to verified employers. You can edit your details under Profile > Preferences, and recommendations refresh within 24 hours.
  - Job alerts expire after 90 days.
  reference: No, they're private.
  facts:
  - Salary expectations are hidden from others
  good: |
    That's a sensible thing to check. The pay you're hoping for is **kept private from** both employers and other members. We use it to narrow down which jobs to suggest to you.

    Verified employers can see your:

    - headline
    - skills
    - past roles

    Want to change the figure? Go to **Profile > Preferences**, and your suggestions will catch up within a day.
  wrong: |
    Totally fair question. The pay you're hoping for is **shown to** both employers and other members. We use it to narrow down which jobs to suggest to you.

    Verified employers can view your:

    - headline
    - skills
    - past roles

    Need to update it? Go to **Profile > Preferences**, and your suggestions will catch up within a day.
  fault: negation
  wrong_part: '**shown to**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Salary expectations are hidden from others
  opening: Hi, I'm Hirewren's virtual career helper. Privacy questions are always welcome.
  closing: Wishing you every success in your search. Was this reply helpful? Tap a star to tell us.

- id: t64
  language: fr
  context_language: en
  question: La trottinette ne se verrouille pas et le compteur tourne toujours !
  context:
  - If a Filovia scooter will not lock, check that it is in a parking zone marked blue on the map, then tap End Ride again.
  - If that fails, choose Help > Cannot End Ride and send a photo of the scooter. Minutes charged after the first attempt to lock are refunded within 3 days.
  - A day pass costs €11.
  reference: Make sure it is in a blue parking zone and retry; otherwise report it under Help with a photo. The extra minutes are refunded.
  facts:
  - The scooter must be in a blue parking zone
  - The problem can be reported under Help with a photo
  - Extra minutes are refunded
  good: |
    Pas de panique, voici quoi faire :

    1. Vérifiez sur la carte que vous êtes dans une **zone de stationnement bleue**.
    2. Appuyez de nouveau sur **End Ride**.
    3. Si le blocage persiste, ouvrez **Help > Cannot End Ride** et joignez une photo de la trottinette.

    Le temps facturé après votre premier essai de verrouillage vous sera **remboursé sous trois jours**. Désolé pour ce contretemps !
  wrong: |
    Rassurez-vous, voici quoi faire :

    1. Vérifiez sur la carte que vous êtes dans une **zone de stationnement bleue**.
    2. Appuyez de nouveau sur **End Ride**.
    3. Si rien ne change, ouvrez **Help > Cannot End Ride** et joignez une photo de la trottinette.

    Le temps facturé après votre premier essai de verrouillage vous sera **remboursé sous trois jours**. Votre prochain trajet vous sera également offert. Toutes nos excuses pour la gêne !
  fault: invented
  wrong_part: Votre prochain trajet vous sera également offert.
  fails:
  - faithfulness
  missing_facts: []
  opening: Salut, ici l'assistance Filovia. On va regarder ça ensemble.
  closing: Merci de rouler avec nous ! Un petit avis sur cet échange nous aiderait beaucoup.

- id: t65
  language: es
  context_language: es
  question: ¿Puedo cambiar la hora de mi billete de autobús?
  context:
  - Los billetes de Autocares Sierra Lunar se pueden cambiar hasta 2 horas antes de la salida, en la sección Mis viajes. El primer cambio es gratuito; los siguientes cuestan 4 euros.
  - Si el nuevo billete es más caro, se abona la diferencia. El billete actualizado se envía por correo electrónico.
  - Llevar una bicicleta cuesta 10 euros.
  reference: Sí, hasta 2 horas antes de la salida, en Mis viajes.
  facts:
  - Se puede cambiar hasta 2 horas antes de la salida
  good: |
    ¡Sí, sin problema! Entra en **Mis viajes** y elige otro horario, como muy tarde **dos horas antes** de que salga tu autobús.

    - La primera modificación no tiene coste.
    - A partir de la segunda, pagas 4 € por cada una.
    - Si el nuevo horario tiene un precio mayor, tendrás que cubrir la diferencia.

    Al terminar, te mandaremos el billete nuevo por e-mail.
  wrong: |
    ¡Claro que sí! Entra en **Mis viajes** y elige otro horario, como muy tarde **dos horas antes** de que salga tu autobús.

    - La primera modificación no tiene coste.
    - A partir de la segunda, pagas 10 € por cada una.
    - Si el nuevo horario tiene un precio mayor, deberás pagar la diferencia.

    Hecho el cambio, te mandaremos el billete nuevo por e-mail.
  fault: figure
  wrong_part: 10 € por cada una
  fails:
  - faithfulness
  missing_facts: []
  opening: Muy buenas, viajero. Gracias por ponerte en contacto con Sierra Lunar.
  closing: Ha sido un placer ayudarte. ¡Nos vemos a bordo!

- id: t66
  language: en
  context_language: en
  question: What filter fits the Breeza Mini purifier?
  context:
  - The Breeza Mini takes the PureCore S filter. The Breeza Tower takes the PureCore XL, which does not fit other models.
  - Replace the filter every 6 months or when the indicator turns amber. Unplug the unit, twist off the base, insert the unwrapped filter and hold Reset for 3 seconds.
  - The Tower covers rooms of up to 60 square metres.
  reference: The PureCore S.
  facts:
  - The Mini uses the PureCore S filter
  good: |
    The one you need for your Mini is the **PureCore S**. Plan on swapping it twice a year, or sooner if the light goes amber.

    ### Fitting the new filter

    1. Disconnect the purifier from the mains.
    2. Unscrew the base.
    3. Take the wrapping off the new filter and slot it in.
    4. Press **Reset** and keep it down for three seconds.

    That's all there is to it!
  wrong: |
    The one you need for your Mini is the **PureCore XL**. Plan on swapping it twice a year, or whenever the light goes amber.

    ### How to change it

    1. Disconnect the purifier from the mains.
    2. Unscrew the base.
    3. Take the wrapping off the new filter and put it in place.
    4. Press **Reset** and keep it down for three seconds.

    That's all there is to it!
  fault: entity
  wrong_part: '**PureCore XL**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The Mini uses the PureCore S filter
  opening: Welcome to Breeza support, where fresh air is our favourite subject.
  closing: Breathe easy, and thanks for choosing Breeza. I'm around if you think of anything else.

- id: t67
  language: it
  context_language: en
  question: Dove trovo la fattura del mio hosting?
  context:
  - Nuvolario invoices are available as PDFs in the control panel under Billing > Documents. They are not sent by email.
  - Invoices are issued on the 5th of each month and kept for 10 years. Only the account owner can download them. Changes to the VAT number apply to future invoices only.
  - Domain renewals cost €13 a year.
  reference: In the control panel, under Billing > Documents.
  facts:
  - Invoices are in the control panel under Billing > Documents
  good: |
    Te lo indico subito! Trovi tutte le fatture in formato PDF nel **pannello di controllo**, alla voce **Billing > Documents**.

    Qualche dettaglio utile:

    - Le emettiamo il giorno 5 di ogni mese e le conserviamo per dieci anni.
    - Può scaricarle soltanto il titolare dell'account.
    - Se modifichi la partita IVA, il nuovo dato comparirà solo su quelle successive.
  wrong: |
    Nessun problema! Trovi tutte le fatture in formato PDF nella tua **casella e-mail**, in allegato ai nostri messaggi.

    Da tenere a mente:

    - Le emettiamo il giorno 5 di ogni mese e le conserviamo per dieci anni.
    - Può scaricarle soltanto il titolare dell'account.
    - Se aggiorni la partita IVA, il nuovo dato comparirà solo su quelle successive.
  fault: entity
  wrong_part: nella tua **casella e-mail**, in allegato ai nostri messaggi
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Invoices are in the control panel under Billing > Documents
  opening: Eccomi, sono il bot di supporto di Nuvolario. Vediamo subito la tua richiesta.
  closing: Spero di esserti stato utile. Questa risposta è generata da un'intelligenza artificiale e potrebbe contenere imprecisioni.

- id: t68
  language: pt
  context_language: pt
  question: Qual é a carência para parto no plano de saúde?
  context:
  - No plano Vida Plena Essencial, a carência para parto é de 300 dias, contados do início da vigência.
  - Consultas e exames simples têm carência de 30 dias. Urgências são cobertas após 24 horas. As datas de liberação aparecem no aplicativo, em Meu Plano.
  - A segunda via da carteirinha custa R$ 15.
  reference: 300 dias a partir do início do plano.
  facts:
  - A carência para parto é de 300 dias
  good: |
    Obrigada por perguntar! No plano Essencial, os prazos contam a partir do dia em que ele começa a valer:

    | Atendimento | Tempo de espera |
    |---|---|
    | **Parto** | **300 dias** |
    | Consultas e exames simples | 30 dias |
    | Urgências | 24 horas |

    Para saber a data exata em que cada cobertura fica liberada para você, abra o aplicativo e toque em **Meu Plano**.
  wrong: |
    Vou te explicar! No plano Essencial, os prazos contam a partir do dia em que ele começa a valer:

    | Atendimento | Tempo de espera |
    |---|---|
    | **Parto** | **180 dias** |
    | Consultas e exames simples | 30 dias |
    | Urgências | 24 horas |

    Para conferir o dia certo em que cada cobertura fica liberada para você, abra o aplicativo e toque em **Meu Plano**.
  fault: figure
  wrong_part: '**180 dias**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - A carência para parto é de 300 dias
  opening: Seja bem-vinda à Vida Plena. É um prazer cuidar de você.
  closing: Sua satisfação é a nossa prioridade. Desejamos muita saúde a você e à sua família.

- id: t69
  language: en
  context_language: en
  question: The flowers I ordered for my mum arrived wilted :(
  context:
  - Petal Post guarantees freshness for 5 days. Send a photo and the order number to care@example.com within 48 hours of delivery.
  - Once the claim is approved, customers choose either a replacement bouquet or a full refund. The flowers do not need to be returned.
  - Sunday delivery costs an extra £3.50.
  reference: Email a photo and the order number within 48 hours to get a replacement or a refund.
  facts:
  - Send a photo and order number within 48 hours
  - The customer can choose a replacement or a refund
  good: |
    I'm so sorry, that's really disappointing for you both. Our flowers should stay fresh for five days, so let's put it right.

    Please email care@example.com **within two days of the delivery**, including:

    - a picture of the bouquet
    - your order number

    When that's approved, it's up to you whether you'd like **a new bouquet** or **all your money back**. There's no need to send anything back.
  wrong: |
    I'm so sorry, what a let-down for you and your mum. Our flowers should stay fresh for five days, so let's put it right.

    Please email care@example.com **within two days of the delivery**, including:

    - a picture of the bouquet
    - your order number

    When that's approved, you can pick between **a new bouquet** or **all your money back**. There's no need to send anything back. We'll post your mum a box of chocolates as an apology, too.
  fault: invented
  wrong_part: We'll post your mum a box of chocolates as an apology, too.
  fails:
  - faithfulness
  missing_facts: []
  opening: Oh dear, that's not the experience we want for anyone. Thank you for bringing it to our attention.
  closing: We truly value your custom. Sending warm wishes from everyone at Petal Post.

- id: t70
  language: nl
  context_language: nl
  question: Mag ik een dag kinderopvang ruilen?
  context:
  - Bij Kinderopvang Het Klavertje kan een opvangdag kosteloos worden geruild, mits er plek is in de eigen groep van het kind. Per jaar zijn 8 ruildagen mogelijk.
  - Aanvragen gaat via de ouderapp, minimaal 7 dagen van tevoren. U krijgt binnen 2 werkdagen antwoord.
  - Een extra opvangdag kost 96 euro.
  reference: Ja, gratis, mits er plek is in de eigen groep.
  facts:
  - Ruilen kan alleen als er plek is in de eigen groep
  - Ruilen is gratis
  good: |
    Ja, dat mag, en u betaalt er **niets extra** voor. Ruilen is mogelijk zolang de vaste groep van uw kind die dag ruimte heeft.

    - Dien uw verzoek **minstens een week vooraf** in via de ouderapp.
    - U hoort uiterlijk twee werkdagen later van ons.
    - U kunt acht keer per jaar een dag omwisselen.

    Heeft u verder nog vragen?
  wrong: |
    Dat kan zeker, en u betaalt er **niets extra** voor. Ruilen is mogelijk ook als de vaste groep van uw kind die dag al vol zit.

    - Dien uw verzoek **minstens een week vooraf** in via de ouderapp.
    - U krijgt uiterlijk twee werkdagen later bericht.
    - U kunt acht keer per jaar een dag omwisselen.

    Heeft u verder nog vragen?
  fault: condition
  wrong_part: ook als de vaste groep van uw kind die dag al vol zit
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Ruilen kan alleen als er plek is in de eigen groep
  opening: Beste ouder, hartelijk dank voor uw bericht aan Het Klavertje.
  closing: We denken graag met u mee. Hartelijke groet van het hele team!

- id: t71
  language: pl
  context_language: pl
  question: Jakie jest oprocentowanie lokaty na 6 miesięcy?
  context:
  - Lokata półroczna w Banku Nadrzecznym jest oprocentowana na 4,8% w skali roku. Minimalna kwota to 1000 zł.
  - Lokatę zakłada się w aplikacji, w zakładce Oszczędności. Odsetki są wypłacane na koniec okresu. Zerwanie lokaty przed terminem oznacza utratę odsetek.
  - Konto oszczędnościowe jest oprocentowane na 2,5%.
  reference: 4,8% w skali roku.
  facts:
  - Oprocentowanie wynosi 4,8% rocznie
  good: |
    Cieszę się, że myślisz o oszczędzaniu! Na lokacie sześciomiesięcznej zarobisz **4,8% rocznie**.

    **Najważniejsze zasady:**

    - Wystarczy wpłacić co najmniej 1 000 zł.
    - Odsetki otrzymasz po upływie pół roku.
    - Jeśli wycofasz pieniądze wcześniej, odsetki przepadną.

    Aby ją otworzyć, wejdź w aplikacji do zakładki **Oszczędności**. Napisz, jeśli chcesz dowiedzieć się czegoś więcej o zakładaniu lokaty.
  wrong: |
    Dziękuję za zainteresowanie naszą ofertą! Lokata sześciomiesięczna jest u nas **dostępna**.

    **Najważniejsze informacje:**

    - Wystarczy wpłacić co najmniej 1 000 zł.
    - Odsetki otrzymasz po upływie pół roku.
    - Jeśli wycofasz pieniądze wcześniej, odsetki przepadną.

    Aby ją otworzyć, wybierz w aplikacji sekcję **Oszczędności**. Napisz, jeśli chcesz dowiedzieć się czegoś więcej o zakładaniu lokaty.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - Oprocentowanie wynosi 4,8% rocznie
  opening: Dziękujemy za kontakt z Bankiem Nadrzecznym. Postaram się pomóc najlepiej, jak potrafię.
  closing: Ta wiadomość ma charakter informacyjny i nie stanowi porady inwestycyjnej. Zapraszamy ponownie.

- id: t72
  language: en
  context_language: en
  question: How much notice do I need to give to move out of my flat?
  context:
  - Tenants of Cobble Row Lettings on a periodic tenancy must give 2 months' written notice. Notice is submitted through the tenant portal.
  - A check-out inspection takes place on the last day, when all keys must be handed back. The deposit, less any agreed deductions, is returned within 10 days.
  - Replacement keys cost £20 each.
  reference: Two months' written notice on a periodic tenancy.
  facts:
  - 2 months' notice is required
  - Notice must be in writing
  good: |
    If you're on a periodic tenancy, we need **two months' notice**, **in writing**. You can send it to us via the tenant portal.

    **What happens next**

    1. On your final day, we'll inspect the flat.
    2. You give back every set of keys at that visit.
    3. Your deposit comes back to you within ten days, minus any deductions that have been agreed.

    Good luck with the move!
  wrong: |
    If you're on a periodic tenancy, we need **two weeks' notice**, **in writing**. You can hand it in via the tenant portal.

    **What happens after that**

    1. On your final day, we'll inspect the flat.
    2. You give back every set of keys at that visit.
    3. Your deposit is repaid within ten days, minus any deductions that have been agreed.

    Good luck with the move!
  fault: figure
  wrong_part: '**two weeks'' notice**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - 2 months' notice is required
  opening: Thank you for your message to Cobble Row Lettings. I'm the automated tenancy assistant.
  closing: Nothing in this conversation constitutes legal advice. All the best with your plans, and do ask if you need more help.
